import { SHELL_NAME } from '../judge/command-values.ts';
import type { Exit } from '../machine/world.ts';

/**
 * How a command ended. 126 and 127 mean that it could not start only when our own `sh` says so: `npm test` also ends
 * with 127 when its script lacks a program, and has then simply failed.
 */
export function exitWith(code: number, output: string, errors?: string): Exit {
  const complaint =
    (code === 126 || code === 127) &&
    new RegExp(`^${SHELL_NAME}: (?:(?:line )?\\d+: )?(.*)`, 'm').exec(errors ?? output)?.[1];
  if (complaint) return { code, output, errors, trouble: `could not start: ${complaint.slice(-200)}` };
  return { code, output, errors, ok: code === 0 };
}

export const unstarted = (why: string): Exit => ({ code: 127, output: '', trouble: `could not start: ${why}` });

export const timedOut = (seconds: number, output = ''): Exit => ({
  code: 124,
  output,
  trouble: `timed out after ${seconds} s`,
});

export const withoutShell = (): Exit =>
  unstarted("a rule's commands need `sh`. On Windows, install Git for Windows, which brings it");
