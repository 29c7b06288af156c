import type { Example, Scenario } from '../compiler/check/examples.ts';
import type { CheckedRule } from '../compiler/check/rules.ts';
import type { Compilation } from '../compiler/compile.ts';
import type { Diagnostic } from '../compiler/diagnostic.ts';
import { isMeantFor } from '../hosts/support.ts';
import type { Outcome } from '../model/event.ts';
import type { HostName, Policy } from '../model/policy.ts';
import { failureOutcome } from '../runtime/failure.ts';
import { judge } from '../runtime/judge.ts';
import { LimitError } from '../runtime/limits.ts';
import { ALL_FEATURES } from './features.ts';
import { decoderOf, payloadOf, worldOf } from './scenario.ts';

export const policyOf = (rules: CheckedRule[]): Policy => ({ failure: 'deny', rules: rules.map(({ rule }) => rule) });

/** What happens before a made-up call and, with `andAfter`, once it has run. An event has only the first. */
export async function play(scenario: Scenario, policy: Policy, host: HostName, andAfter = false): Promise<Outcome[]> {
  const hearing = { policy, payload: payloadOf(scenario), features: ALL_FEATURES };
  try {
    const before = await judge({ ...hearing, decode: decoderOf(scenario, host, 'before'), world: worldOf(scenario) });
    if (!andAfter || scenario.kind === 'events' || before.outcome.verdict === 'deny') return [before.outcome];
    const written = before.analysis.items.flatMap((it) =>
      it.kind === 'write' && it.change !== 'delete' && it.change !== 'move' ? it.path : [],
    );
    const after = await judge({
      ...hearing,
      decode: decoderOf(scenario, host, 'after'),
      world: worldOf(scenario, written),
    });
    return [before.outcome, after.outcome];
  } catch (error) {
    if (error instanceof LimitError) return [failureOutcome(error, true)];
    throw error;
  }
}

const DECISIONS = ['deny', 'ask', 'defer', 'allow', 'warn', 'pass'];

export const listed = (names: string[]): string => [...new Set(names)].map((name) => `\`${name}\``).join(', ');

export interface ExampleResult {
  example: Example;
  host: HostName;
  /** The rules that gave the expected outcome. */
  rules: string[];
  /** What happened instead, if the example failed. */
  failure?: string;
}

async function runExample(example: Example, policy: Policy, host: HostName): Promise<ExampleResult> {
  const { outcome: expected, by, gives } = example.node;
  const isDecision = DECISIONS.includes(expected);
  const outcomes = await play(example, policy, host, !isDecision);
  const [{ verdict, rulings }] = outcomes as [Outcome];
  const hits = isDecision
    ? rulings.flatMap(({ rule, decision, reason }) => (decision === expected ? { rule, text: reason } : []))
    : outcomes.flatMap(({ effects }) => effects).filter(({ action }) => action === expected);
  const named = hits.filter(({ rule }) => !by || rule === by.text);

  let failure: string | undefined;
  if (expected === 'pass' ? verdict : hits.length === 0) {
    const deciders = listed(rulings.flatMap(({ rule, decision }) => (decision === verdict ? rule : [])));
    failure =
      verdict && (isDecision || verdict === 'deny') ? `it gets \`${verdict}\` from ${deciders}` : 'no rule does that';
  } else if (by && named.length === 0)
    failure = `that comes from ${listed(hits.map(({ rule }) => rule))}, not \`${by.text}\``;
  else if (gives && !named.some(({ text }) => text.includes(gives.value)))
    failure = `it gives \`${named[0]?.text.slice(0, 200)}\``;
  return { example, host, rules: named.map(({ rule }) => rule), failure };
}

/** The hosts that an example speaks of: the one that it gives, or all that its rule is meant for. */
export function hostsOf({ given, node }: Example, rules: CheckedRule[], enabled: HostName[]): HostName[] {
  if (given.host) return [given.host as HostName].flat();
  const named = node.by && rules.find(({ rule }) => rule.name === node.by?.text);
  const meant = enabled.filter((host) => !named || isMeantFor(named.rule, host));
  return meant.length > 0 ? meant : enabled;
}

export async function runExamples({ examples, options }: Compilation): Promise<ExampleResult[]> {
  const results: ExampleResult[] = [];
  for (const { example, rules } of examples) {
    const policy = policyOf(rules);
    for (const host of hostsOf(example, rules, options.hosts)) results.push(await runExample(example, policy, host));
  }
  return results;
}

/** One error for each example that fails on some host. */
export function failuresOf(results: ExampleResult[]): Diagnostic[] {
  const firsts = new Map(
    results
      .filter(({ failure }) => failure)
      .reverse()
      .map((result) => [result.example, result]),
  );
  return [...firsts.values()].reverse().map(({ example, host, failure }) => {
    const elsewhere = results.find((other) => other.example === example && !other.failure);
    return {
      severity: 'error',
      code: 'failed-example',
      message: `This example expects \`${example.node.outcome}\`, but ${elsewhere ? `on ${host} ` : ''}${failure}`,
      help: elsewhere
        ? `If it is about one host, add \`given host = "${elsewhere.host}"\`.`
        : 'An example reads and runs nothing: supply facts with `given`. `hookrules explain` shows how a call is judged.',
      source: example.unit.source,
      span: example.node.span,
    };
  });
}
