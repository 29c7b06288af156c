import type { Outcome } from '../model/event.ts';
import { LOG_FORMAT } from '../runtime/actions/audit.ts';
import type { World } from '../runtime/machine/world.ts';
import { native } from './disk.ts';

// The host can only replace a file, which would lose the lines of other writers. As a hook does, this follows no link
// that was put in the log's place, and waits on no pipe.
const APPEND = `mkdir -p -- "\${1%/*}/" && [ ! -L "$1" ] && { [ -f "$1" ] || [ ! -e "$1" ]; } && umask 077 && cat >> "$1"`;

/** A log that cannot be written becomes a notice, and changes nothing else. */
export async function appendLogs(world: World, cwd: string, { logs, notices }: Outcome): Promise<void> {
  for (const { path, record } of logs) {
    const stdin = `${JSON.stringify({ version: LOG_FORMAT, time: new Date().toISOString(), ...record })}\n`;
    const argv = ['sh', '-c', APPEND, 'sh', native(path)];
    const { ok } = await world.run({ argv, cwd, stdin, seconds: 10, text: 'log', quiet: true });
    if (!ok) notices.push(`The log ${path} could not be written.`);
  }
}
