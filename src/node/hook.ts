import { readSync, writeFileSync } from 'node:fs';
import { type Answer, isJson, type Json } from '../model/event.ts';
import { failureOutcome } from '../runtime/judge/failure.ts';
import { LIMITS, LimitError, within } from '../runtime/values/limits.ts';
import type { Guard } from './answer.ts';
import { answer } from './answer.ts';

/** `doctor` sends this tool name. The guard denies it before any rule, which shows that it runs and answers. */
export const PROBE_TOOL = 'hookrules-probe';

function readPayload(): Json {
  // Pages of the buffer that are never filled take no memory.
  const buffer = Buffer.allocUnsafeSlow(LIMITS.payload.most + 1);
  let size = 0;
  for (let got = 1; got > 0; size += got) {
    within('payload', size);
    got = readSync(0, buffer, size, buffer.length - size, null);
  }
  let payload: unknown;
  try {
    payload = JSON.parse(buffer.toString('utf8', 0, size).trim());
  } catch {
    // The parser's own message would quote the payload, secrets and all.
  }
  if (!isJson(payload)) throw new Error('the host did not send a JSON object');
  return payload;
}

async function reply(guard: Guard, payload: Json): Promise<Answer> {
  const { wire } = guard;
  if (payload.tool_name === PROBE_TOOL) {
    const event = { name: String(payload.hook_event_name) };
    return wire.encode(event, failureOutcome(`${PROBE_TOOL} answered`, true));
  }
  return answer(guard, payload);
}

function fail({ registration, wire }: Guard, name: string, payload: Json | undefined, error: unknown): Answer {
  // Input past a limit is refused even where a broken guard passes: otherwise padding would switch the rules off.
  const isUnread = error instanceof LimitError && (name === 'PreToolUse' || name === 'PreSkillShellCommand');
  const blocks = isUnread || registration().closed.includes(name);
  const result = name === 'PostToolUse' ? (payload?.tool_response ?? ' ') : undefined;
  return wire.encode({ name }, failureOutcome(error, blocks, result));
}

/** Answers one payload on stdin. The handler names its event, so that even unreadable input gets the right answer. */
export async function runHook(guard: Guard): Promise<void> {
  const [, , registered] = process.argv;
  let payload: Json | undefined;
  let given: Answer;
  try {
    payload = readPayload();
    given = await reply(guard, payload);
  } catch (error) {
    const name = registered ?? (typeof payload?.hook_event_name === 'string' ? payload.hook_event_name : 'PreToolUse');
    given = fail(guard, name, payload, error);
  }
  // `process.stdout` would load Node's streams, which takes longer than judging does.
  if (given.stdout) writeFileSync(1, given.stdout);
  if (given.stderr) writeFileSync(2, given.stderr);
  process.exit(given.exitCode);
}
