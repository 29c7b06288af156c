import { callFunction } from './bash/command.ts';
import { definitionsOf } from './bash/definitions.ts';
import { runScript as runBash } from './bash/walk.ts';
import { type ScriptRunner, Shell } from './effects/shell.ts';
import { ItemCollector } from './items/collector.ts';
import type { ShellAnalyser } from './items/items.ts';
import { runPowerShell, runWindowsProgram } from './powershell/index.ts';
import type { Catalog } from './programs/catalog.ts';
import { LimitError } from './values/limits.ts';
import { HOLE, literal } from './values/unknown.ts';

const runScript: ScriptRunner = (shell, text, dialect) =>
  dialect === 'powershell' ? runPowerShell(shell, text) : runBash(shell, text);

/** Every command that a script would run, with the files and URLs that they touch. Nothing is executed. */
export const analyseShell: ShellAnalyser = (script, dialect, cwd, places, catalog?: Catalog) => {
  const collector = new ItemCollector(places, catalog);
  const shell = new Shell(collector, runScript, (running) => runWindowsProgram(running), cwd);
  try {
    runScript(shell, literal(script), dialect);
    // A function that we saw no call of may be called in a way that we cannot see. Analysing one may define more.
    for (const definition of definitionsOf(shell).all) {
      if (definition.state === 'unused') callFunction(shell.subshell(), definition, [HOLE]);
    }
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new LimitError(error.message.includes('stack') ? 'nesting' : 'expansion');
  }
  return collector;
};
