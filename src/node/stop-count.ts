import { createHash } from 'node:crypto';
import { existsSync, lstatSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { HookEvent, Outcome } from '../model/event.ts';
import { reasonsFor } from '../runtime/judge/messages.ts';

const MOST_RETURNS = 3;

function counterFile({ name, payload }: HookEvent, script: string): string {
  const user = process.getuid?.();
  const folder = join(tmpdir(), `hookrules-${user ?? 'state'}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stats = lstatSync(folder);
  if (!stats.isDirectory() || (user !== undefined && stats.uid !== user)) throw new Error(`${folder} is not ours`);
  const key = JSON.stringify([script, name, payload.session_id, payload.agent_id]);
  return join(folder, createHash('sha256').update(key).digest('hex').slice(0, 32));
}

/** Whether the agent may be sent back once more. Every stop is recorded, so a count that is missing was lost. */
function mayReturn(event: HookEvent, script: string, denied: boolean): boolean {
  const { stop_hook_active: isRepeat } = event.payload;
  const isFirst = isRepeat === false;
  try {
    const file = counterFile(event, script);
    // Where the host does not say which stop is a prompt's first, it is the one after the agent was let go.
    const isUntold = typeof isRepeat !== 'boolean';
    const count = isFirst || (isUntold && !existsSync(file)) ? 0 : Number.parseInt(readFileSync(file, 'utf8'), 10);
    const may = count < MOST_RETURNS;
    writeFileSync(file, String(isUntold && !(may && denied) ? 0 : count + Number(denied)));
    return may;
  } catch {
    // Without a count, only the host's word that this is the first stop rules out a loop.
    return isFirst;
  }
}

/** Lets the agent stop, and tells the person, once it has been sent back often enough for one prompt. */
export function limitReturns(event: HookEvent, outcome: Outcome, script: string): void {
  const denied = outcome.verdict === 'deny';
  // Claude Code reports its own compaction as a sub-agent without a type.
  const isCompaction = event.name === 'SubagentStop' && event.agent === '';
  if (!isCompaction && (mayReturn(event, script, denied) || !denied)) return;
  if (!isCompaction)
    outcome.notices.push(
      'The agent was let go, although a rule still objects:',
      ...reasonsFor(outcome.rulings, 'deny'),
    );
  outcome.verdict = undefined;
  for (const { record } of outcome.logs) record.verdict = 'pass';
}
