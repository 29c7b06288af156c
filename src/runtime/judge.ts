import { emptyOutcome, type HookEvent, type Json, type Outcome } from '../model/event.ts';
import type { Policy } from '../model/policy.ts';
import { type Case, type Decided, decide, rulingsOf } from './decide.ts';
import { Facts } from './facts.ts';
import { analyse, type ShellAnalyser } from './items.ts';
import { Places } from './places.ts';
import type { World } from './world.ts';

export type Reactor = (
  policy: Policy,
  situation: Case,
  decided: Decided,
  /** Judges the same call with another input. */
  retry: (input: Json) => Promise<Decided>,
) => Promise<Outcome>;

/** The parts of the runtime that a script carries only if its rules use them. */
export interface Features {
  shell?: ShellAnalyser;
  react?: Reactor;
}

export interface Hearing {
  policy: Policy;
  payload: Json;
  decode: (payload: Json) => HookEvent;
  world: World;
  features: Features;
}

/** The one evaluator: the script, the mod, `test`, `explain` and `replay` all come through here. */
export async function judge({
  policy,
  payload,
  decode,
  world,
  features,
}: Hearing): Promise<Case & { outcome: Outcome }> {
  const facts = new Facts(world);
  const prepare = async (raw: Json): Promise<Case> => {
    const event = decode(raw);
    const places = new Places(facts, event.cwd);
    return { event, places, analysis: await facts.settle(() => analyse(event, places, features.shell)) };
  };
  const situation = await prepare(payload);
  const decided = await decide(policy.rules, situation);
  const retry = async (input: Json): Promise<Decided> =>
    decide(policy.rules, await prepare({ ...payload, tool_input: input }));
  const outcome = (await features.react?.(policy, situation, decided, retry)) ?? {
    ...emptyOutcome(),
    verdict: decided.verdict,
    rulings: rulingsOf(decided),
    notices: [...new Set(facts.troubles)],
  };
  return { ...situation, outcome };
}
