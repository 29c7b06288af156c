import type { ShellAnalyser } from '../items.ts';
import { LimitError } from '../limits.ts';
import { HOLE, literal } from '../unknown.ts';
import { callFunction } from './command.ts';
import { Findings, Shell } from './shell.ts';
import { addUnreadable, runScript } from './walk.ts';

/** Every command that a script would run, with the files and URLs that they touch. Nothing is executed. */
export const analyseShell: ShellAnalyser = (script, dialect, cwd, places) => {
  const findings = new Findings(places);
  const shell = new Shell(findings, cwd);
  try {
    if (dialect === 'powershell') addUnreadable(shell, literal(script));
    else runScript(shell, literal(script));
    // A function that we saw no call of may be called in a way that we cannot see. Analysing one may define more.
    for (const definition of findings.definitions) {
      if (definition.state === 'unused') callFunction(shell.subshell(), definition, [HOLE]);
    }
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new LimitError(error.message.includes('stack') ? 'nesting' : 'expansion');
  }
  return findings;
};
