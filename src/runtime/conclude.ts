import { emptyOutcome, type Json, type Outcome } from '../model/event.ts';
import type { Policy } from '../model/policy.ts';
import { type Case, type Decided, decide, rulingsOf } from './decide.ts';
import type { Reactor } from './judge.ts';

/** An event with the rules to try on it. */
export interface Brief extends Case {
  policy: Policy;
}

/** Decides, then reacts. `rewritten` prepares the same call with another input. */
export async function conclude(
  brief: Brief,
  react: Reactor | undefined,
  rewritten: (input: Json) => Promise<Brief>,
): Promise<Outcome> {
  const decided = await decide(brief.policy.rules, brief);
  const retry = async (input: Json): Promise<Decided> => {
    const second = await rewritten(input);
    return decide(second.policy.rules, second);
  };
  if (react && brief.policy.rules.some(({ actions }) => actions)) return react(brief.policy, brief, decided, retry);
  return {
    ...emptyOutcome(),
    verdict: decided.verdict,
    rulings: rulingsOf(decided),
    notices: [...new Set(brief.places.facts.troubles)],
  };
}
