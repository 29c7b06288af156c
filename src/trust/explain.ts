import type { CheckedRule } from '../compiler/check/rules.ts';
import { type Compilation, policyFor } from '../compiler/compile.ts';
import { hosts } from '../hosts/index.ts';
import type { Answer, HookEvent, Json, Outcome } from '../model/event.ts';
import type { Item, Reach } from '../model/item.ts';
import type { Condition, HostName, Test, Verb } from '../model/policy.ts';
import { nodeWorld } from '../node/world.ts';
import { maskerOf } from '../runtime/actions/redact.ts';
import { applies, opposite, truthFor } from '../runtime/conditions.ts';
import type { Case } from '../runtime/decide.ts';
import { failureOutcome } from '../runtime/failure.ts';
import type { Scope } from '../runtime/fields.ts';
import { judge } from '../runtime/judge.ts';
import { LimitError } from '../runtime/limits.ts';
import { isSubject } from '../runtime/subjects.ts';
import { describeItem, describeTest } from './describe.ts';
import { ALL_FEATURES, runNothing } from './features.ts';

/** One test of a rule, and whether it speaks for applying the rule. */
export interface Finding {
  clause: 'when' | 'unless';
  test: string;
  value: boolean | 'unknown';
  helps: boolean;
}

export interface RuleReport {
  rule: string;
  place: string;
  verb: Verb;
  /** `near`: some of `when` holds, or would but for an unknown, or an `unless` excuses the item. */
  status: 'matched' | 'near';
  item: string;
  findings: Finding[];
}

export interface Explanation {
  items: { subject: string; text: string }[];
  rules: RuleReport[];
  hosts: (Pick<Outcome, 'rulings' | 'effects' | 'notices'> & { host: HostName; verdict: string; answer: Answer })[];
}

type Found = Finding & { isTelling: boolean };

function findingsOf(
  condition: Condition,
  scope: Scope,
  clause: Finding['clause'],
  reach: Reach,
  approving: boolean,
  negated = false,
): Found[] {
  if (condition.op === 'not') return findingsOf(condition.of, scope, clause, opposite(reach), approving, !negated);
  if ('of' in condition)
    return condition.of.flatMap((operand) => findingsOf(operand, scope, clause, reach, approving, negated));
  const truth = truthFor(condition, scope, reach, approving);
  const value = truth === undefined ? 'unknown' : truth !== negated;
  const helps = clause === 'when' ? value === true : value === false || (value === 'unknown' && !approving);
  return [
    {
      clause,
      test: `${negated ? 'not ' : ''}${describeTest(condition)}`,
      value,
      helps,
      isTelling: !negated && isTelling(condition, scope.item, truth),
    },
  ];
}

/** Whether a test shows that the rule is about this item: it holds, or it names the very subcommand that is run. */
function isTelling(test: Test, item: Item, truth: boolean | undefined): boolean {
  if (test.op === 'runs' && item.kind === 'command') {
    const head = (words: string[]): string[] => words.filter((word) => !word.startsWith('-'));
    return test.any.some((words) => item.runs(head(words), 'broad'));
  }
  return test.op !== 'has' && test.op !== 'present' && (truth === true || (truth === undefined && 'command' in test));
}

function reportOn({ rule, place }: CheckedRule, scope: Scope, whole: string): RuleReport | undefined {
  if (!isSubject(rule, scope)) return undefined;
  const approving = rule.verb === 'allow';
  const reach: Reach = approving ? 'narrow' : 'broad';
  const found = [
    ...(rule.when ? findingsOf(rule.when, scope, 'when', reach, approving) : []),
    ...(rule.unless ?? []).flatMap((excuse) => findingsOf(excuse, scope, 'unless', opposite(reach), approving)),
  ];
  const matched = applies(rule, scope);
  const isNear = found.some((it) => it.clause === 'when' && it.isTelling) || applies({ ...rule, unless: [] }, scope);
  if (!matched && !isNear) return undefined;
  const { subject, text } = describeItem(scope.item, whole);
  const findings = found.map(({ isTelling: _, ...finding }) => finding);
  return {
    rule: rule.name,
    place,
    verb: rule.verb,
    status: matched ? 'matched' : 'near',
    item: `${subject} ${text}`.trim(),
    findings,
  };
}

async function analysisOf(
  compilation: Compilation,
  { event, places, analysis }: Case,
): Promise<Omit<Explanation, 'hosts'>> {
  const nameOf = (item: Item): string => (item.kind === 'call' ? (event.call?.tool ?? '') : event.name);
  const deeds = analysis.items.filter(({ kind }) => kind !== 'call' && kind !== 'event');
  const items = (deeds.length > 0 ? deeds : analysis.items.slice(-1)).map((item) => describeItem(item, nameOf(item)));
  const rules = await places.facts.settle(() =>
    compilation.rules.flatMap((checked) =>
      analysis.items.flatMap((item) => reportOn(checked, { event, places, item }, nameOf(item)) ?? []),
    ),
  );
  return { items, rules: rules.sort((a, b) => a.status.localeCompare(b.status)) };
}

/** Judges one call or event on the real disk, for each host, without running or writing anything. */
export async function explain(
  compilation: Compilation,
  root: string,
  chosen: HostName[],
  payload: Json,
  decoderFor: (host: HostName) => (payload: Json) => HookEvent,
): Promise<Explanation> {
  const explanation: Explanation = { items: [], rules: [], hosts: [] };
  for (const host of chosen) {
    const [policy, decode] = [policyFor(compilation, host), decoderFor(host)];
    let outcome: Outcome;
    try {
      const judged = await judge({
        policy,
        payload,
        decode,
        world: nodeWorld(root, runNothing),
        features: ALL_FEATURES,
      });
      outcome = { ...judged.outcome, notices: [...judged.outcome.notices] };
      if (host === chosen[0]) Object.assign(explanation, await analysisOf(compilation, judged));
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      outcome = failureOutcome(error, true);
    }
    const { verdict = 'pass', rulings, effects, notices } = outcome;
    explanation.hosts.push({
      host,
      verdict,
      rulings,
      effects,
      notices,
      answer: hosts[host].wire.encode(decode(payload), outcome),
    });
  }
  const mask = maskerOf({ failure: 'deny', rules: compilation.rules.map(({ rule }) => rule) });
  for (const item of explanation.items) item.text = mask(item.text);
  for (const rule of explanation.rules) rule.item = mask(rule.item);
  return explanation;
}
