import { HOLE } from '../values/unknown.ts';
import { Fork, type Shell } from './shell.ts';

/** What is printed when only some of these outputs really are. */
export const perhaps = (outputs: string[]): string => (outputs.some(Boolean) ? outputs.join('') + HOLE : '');

/** A test of a variable with more values than this is taken once, as in a loop that looks for the newest file. */
const MOST_TESTED = 32;

/** Takes `body` once for each value that a variable it reads may have. */
export function forking(shell: Shell, body: () => string, isTest = false): string {
  const before = shell.variables;
  try {
    return body();
  } catch (fork) {
    if (!(fork instanceof Fork)) throw fork;
    const outputs = new Set<string>();
    const choices =
      (isTest && fork.choices.length > MOST_TESTED) || shell.collector.takesOneWay ? [{ words: [HOLE] }] : fork.choices;
    const branches = choices.map((choice) => {
      const pinned = [choice];
      shell.collector.countStep();
      shell.collector.budget.spend('items', 1);
      shell.variables = before.with(fork.name, pinned);
      shell.exited = false;
      outputs.add(forking(shell, body, isTest));
      if (shell.variables.get(fork.name) === pinned)
        shell.variables = shell.variables.with(fork.name, before.get(fork.name));
      return shell.subshell();
    });
    shell.join(branches);
    return outputs.size === 1 ? [...outputs].join('') : perhaps([...outputs]);
  }
}
