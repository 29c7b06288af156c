import type { Policy } from '../model/policy.ts';
import { maskerOf } from '../runtime/actions/redact.ts';
import type { Judged } from '../runtime/judge/judge.ts';
import type { Guard } from './answer.ts';
import { causesOf, recordDenial } from './memory/denials.ts';

/** Masks what `redact` rules match. Without one, the code for that is not loaded. May throw `Pending`. */
export const maskFor = (policy: Policy, { places }: Judged): ((text: string) => string) =>
  policy.rules.some(({ actions }) => actions?.some((it) => it.do === 'redact')) ? maskerOf(policy, places) : String;

/** Keeps a denial or a question for `hookrules why`. A failure here changes nothing. */
export async function keepForWhy({ policy, root, script, stateFolder }: Guard, judged: Judged): Promise<void> {
  const { event, places, outcome, matches } = judged;
  const { verdict } = outcome;
  if (verdict !== 'deny' && verdict !== 'ask') return;
  try {
    const causes = await places.facts.settle(() => causesOf(outcome, matches, maskFor(policy, judged)));
    const { host, name, call, cwd } = event;
    recordDenial(stateFolder, script, { host, event: name, tool: call?.tool, verdict, place: root ?? cwd, causes });
  } catch {
    // The verdict stands, and `why` shows when the denial that it has was made.
  }
}
