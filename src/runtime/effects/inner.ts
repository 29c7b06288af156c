import { hasRole } from '../commands/arguments.ts';
import { runBunFile, runInput, runOwnFile, runPrograms, runScripts, runSettings, runWrapped } from './code.ts';
import type { Running } from './running.ts';

const FILE_NAME = /\/|\.(?:py|[cm]?[jt]s|sh)$/;

/** Analyses whatever else a command runs. Returns what that prints, or nothing if it runs no shell command. */
export function runInner(running: Running): string | undefined {
  const { item, shell } = running;
  const { args, program, env } = item;
  const { sameAs, stdin, commandVariables } = args.program;
  const outputs: (string | undefined)[] = [];
  if (FILE_NAME.test(item.words[0]?.text ?? '')) outputs.push(runOwnFile(running));
  if (sameAs || hasRole(args, 'command')) outputs.push(runWrapped(running));
  if (hasRole(args, 'setting') || commandVariables?.some((name) => env?.(name))) runSettings(running);
  if (hasRole(args, 'script') || program === 'trap') outputs.push(...runScripts(running));
  if (hasRole(args, 'code', 'source')) outputs.push(...runPrograms(running));
  if (program === 'bun') outputs.push(runBunFile(running));
  if (stdin === 'code' && shell.stdin !== undefined) outputs.push(runInput(running, shell.stdin));
  return outputs.some((output) => output !== undefined) ? outputs.join('') : undefined;
}
