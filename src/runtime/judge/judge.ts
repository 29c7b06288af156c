import { emptyOutcome, type HookEvent, type Json, type Outcome } from '../../model/event.ts';
import type { Policy } from '../../model/policy.ts';
import { analyse, type ShellAnalyser } from '../items/items.ts';
import { Facts } from '../machine/facts.ts';
import { Places } from '../machine/places.ts';
import type { World } from '../machine/world.ts';
import { type Decided, decide, type Match, rulingsOf, type Situation } from './decide.ts';

export type Reactor = (
  policy: Policy,
  situation: Situation,
  decided: Decided,
  /** Judges the same call with another input. */
  retry: (input: Json) => Promise<Decided>,
) => Promise<Outcome>;

/** The parts of the runtime that lie a layer above the judge. */
export interface Features {
  /** Left out where no rule could be about what a shell call does. */
  shell?: ShellAnalyser;
  react: Reactor;
}

export interface JudgeInput {
  policy: Policy;
  payload: Json;
  decode: (payload: Json) => HookEvent;
  world: World;
  features: Features;
}

export interface Judged extends Situation {
  outcome: Outcome;
  /** The decisions that applied to the call as it was made. */
  matches: Match[];
}

/** The one evaluator: the script, the mod, `test`, `explain` and `replay` all come through here. */
export async function judge({ policy, payload, decode, world, features }: JudgeInput): Promise<Judged> {
  const facts = new Facts(world);
  const prepare = (raw: Json): Promise<Situation> => {
    const event = decode(raw);
    const places = new Places(facts, event.cwd);
    return facts.settle(() => ({ event, places, analysis: analyse(event, places, features.shell) }));
  };
  const situation = await prepare(payload);
  const decided = await decide(policy.rules, situation);
  const { verdict, matches } = decided;
  if (policy.rules.some(({ actions }) => actions)) {
    const retry = async (input: Json): Promise<Decided> =>
      decide(policy.rules, await prepare({ ...payload, tool_input: input }));
    return { ...situation, matches, outcome: await features.react(policy, situation, decided, retry) };
  }
  const notices = [...new Set(facts.troubles)];
  return { ...situation, matches, outcome: { ...emptyOutcome(), verdict, rulings: rulingsOf(decided), notices } };
}
