import { emptyOutcome, type Json, type Outcome } from '../model/event.ts';
import type { Policy } from '../model/policy.ts';
import { type Case, type Decided, decide, type Match, rulingsOf } from './decide.ts';
import type { Reactor } from './judge.ts';

/** An event with the rules to try on it. */
export interface Brief extends Case {
  policy: Policy;
}

export interface Conclusion {
  outcome: Outcome;
  /** The decisions that applied to the call as it was made. */
  matches: Match[];
}

/** Decides, then reacts. `rewritten` prepares the same call with another input. */
export async function conclude(
  brief: Brief,
  react: Reactor | undefined,
  rewritten: (input: Json) => Promise<Brief>,
): Promise<Conclusion> {
  const decided = await decide(brief.policy.rules, brief);
  const retry = async (input: Json): Promise<Decided> => {
    const second = await rewritten(input);
    return decide(second.policy.rules, second);
  };
  const { verdict, matches } = decided;
  if (react && brief.policy.rules.some(({ actions }) => actions))
    return { outcome: await react(brief.policy, brief, decided, retry), matches };
  const notices = [...new Set(brief.places.facts.troubles)];
  return { outcome: { ...emptyOutcome(), verdict, rulings: rulingsOf(decided), notices }, matches };
}
