import { Invocation } from '../commands/invocation.ts';
import type { Running } from '../effects/running.ts';
import type { Shell } from '../effects/shell.ts';
import { HOLE } from '../values/unknown.ts';

export function runPowerShell(shell: Shell, text: string): string {
  shell.collector.plain = false;
  shell.collector.add(new Invocation(shell.site(), [{ text: HOLE }, { text }], undefined, false));
  return HOLE;
}

export function runWindowsProgram(_running: Running): string | undefined {
  return undefined;
}
