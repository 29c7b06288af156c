import { closeSync, constants, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Outcome } from '../model/event.ts';
import { LOG_FORMAT } from '../runtime/actions/audit.ts';
import { native } from './disk.ts';

// A guard runs outside the sandbox, so it follows no link that was put in the log's place, and waits on no pipe.
const APPEND =
  constants.O_WRONLY | constants.O_CREAT | constants.O_APPEND | constants.O_NOFOLLOW | constants.O_NONBLOCK;

/** A log that cannot be written becomes a notice, and changes nothing else. */
export function appendLogs({ logs, notices }: Outcome): void {
  for (const { path, record } of logs) {
    try {
      mkdirSync(dirname(native(path)), { recursive: true });
      const file = openSync(native(path), APPEND, 0o600);
      // One write in append mode keeps the line whole among other hooks' lines.
      writeFileSync(file, `${JSON.stringify({ version: LOG_FORMAT, time: new Date().toISOString(), ...record })}\n`);
      closeSync(file);
    } catch (error) {
      notices.push(`The log ${path} could not be written: ${(error as Error).message}`);
    }
  }
}
