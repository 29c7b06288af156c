import type { HookEvent, Json, Outcome } from '../../model/event.ts';
import { type Action, isDecision, type Rule, stricter } from '../../model/policy.ts';
import { type Decided, hasSeen, type Match, matcher, rulingsOf, type Situation } from '../judge/decide.ts';
import type { Reactor } from '../judge/judge.ts';
import { auditRecord } from './audit.ts';
import { Performer } from './perform.ts';
import { maskerOf } from './redact.ts';

/** A call that will not happen is neither prepared for nor rewritten, but it is logged. */
function actionsOf(rule: Rule, { verdict }: Decided, event: HookEvent): Action[] {
  const { verb, actions = [] } = rule;
  if (verdict !== 'deny') return hasSeen(rule, event) ? [] : actions;
  // The denial of a call that the host reports again is news: the first report passed.
  const onlyLogs = verb === 'before' || (verb !== 'deny' && hasSeen(rule, event));
  return onlyLogs ? actions.filter((action) => action.do === 'log') : actions;
}

/** Takes the rules in source order, asking each reaction's condition at its turn. */
function performAll(rules: Rule[], situation: Situation, decided: Decided, performer: Performer): Promise<void> {
  const due = rules.filter((rule) => rule.actions && actionsOf(rule, decided, situation.event).length > 0);
  let turn = 0;
  let find: (() => Match[]) | undefined;
  let done = 0;
  return situation.places.facts.settle(() => {
    for (; turn < due.length; turn++, find = undefined, done = 0) {
      const rule = due[turn] as Rule;
      const actions = actionsOf(rule, decided, situation.event);
      find ??= isDecision(rule.verb)
        ? () => decided.matches.filter((match) => match.rule === rule)
        : matcher([rule], situation);
      const matches = find();
      for (; done < matches.length * actions.length; done++) {
        const { scope } = matches[Math.floor(done / actions.length)] as Match;
        performer.perform(rule, actions[done % actions.length] as Action, scope);
      }
    }
  });
}

const callText = (input: Json): string => (typeof input.command === 'string' ? input.command : JSON.stringify(input));

function finish(outcome: Outcome, decided: Decided, troubles: string[], mask: (text: string) => string): Outcome {
  const tidy = (texts: string[]): string[] => [...new Set(texts)].filter((text) => text.trim()).map(mask);
  const { input } = outcome;
  return {
    ...outcome,
    verdict: decided.verdict,
    rulings: rulingsOf(decided).map((ruling) => ({ ...ruling, reason: mask(ruling.reason) })),
    effects: outcome.effects.flatMap((effect) => {
      if (effect.action !== 'replace' && effect.action !== 'set') return { ...effect, text: mask(effect.text) };
      return input ? { ...effect, text: mask(callText(input)) } : [];
    }),
    context: tidy(outcome.context),
    notices: tidy([...outcome.notices, ...troubles]),
  };
}

export const react: Reactor = async (policy, situation, first, retry) => {
  const { facts } = situation.places;
  const performer = new Performer(situation);
  await performAll(policy.rules, situation, first, performer);

  let decided = first;
  const { input } = performer.rewrite;
  if (input) {
    const second = await retry(input);
    decided = { verdict: stricter(first.verdict, second.verdict), matches: [...first.matches, ...second.matches] };
    if (decided.verdict !== 'deny') performer.outcome.input = input;
    // Otherwise the model would read the denial of a call that it never made.
    else performer.outcome.context.push(`A rule rewrote this call, and the new form was denied: ${callText(input)}`);
    const fresh = second.matches.filter(({ rule }) => !first.matches.some((match) => match.rule === rule));
    const decisions = [...new Set(fresh.map(({ rule }) => rule))];
    await performAll(decisions, situation, { ...second, matches: fresh }, performer);
  }

  return facts.settle(() => {
    const mask = maskerOf(policy);
    const outcome = finish(performer.outcome, decided, facts.troubles, mask);
    outcome.logs = [...performer.logFiles].map((path) => ({ path, record: auditRecord(situation, outcome, mask) }));
    return outcome;
  });
};
