import { emptyOutcome, type HookEvent, type Json, type Outcome } from '../model/event.ts';
import type { Policy } from '../model/policy.ts';
import { type Brief, type Conclusion, conclude } from './conclude.ts';
import { type CuedPolicy, shortlist } from './cues.ts';
import type { Case, Decided } from './decide.ts';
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
  policy: Policy | CuedPolicy;
  payload: Json;
  decode: (payload: Json) => HookEvent;
  world: World;
  features: Features;
}

/** The one evaluator: the script, the mod, `test`, `explain` and `replay` all come through here. */
export async function judge({ policy, payload, decode, world, features }: Hearing): Promise<Brief & Conclusion> {
  const facts = new Facts(world);
  const prepare = (raw: Json): Promise<Brief> => {
    const event = decode(raw);
    const places = new Places(facts, event.cwd);
    return facts.settle(() => {
      const situation = { event, places, analysis: analyse(event, places, features.shell) };
      return { ...situation, policy: 'places' in policy ? shortlist(policy, situation) : policy };
    });
  };
  const brief = await prepare(payload);
  const rewritten = (input: Json): Promise<Brief> => prepare({ ...payload, tool_input: input });
  if (brief.policy.rules.length === 0) return { ...brief, outcome: emptyOutcome(), matches: [] };
  return { ...brief, ...(await conclude(brief, features.react, rewritten)) };
}
