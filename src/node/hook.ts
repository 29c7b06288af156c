import { readSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import {
  type Answer,
  type HookEvent,
  isJson,
  type Json,
  type Outcome,
  type Registration,
  type Wire,
} from '../model/event.ts';
import type { CuedPolicy } from '../runtime/cues.ts';
import { failureOutcome } from '../runtime/failure.ts';
import { type Features, judge } from '../runtime/judge.ts';
import { LIMITS, LimitError, within } from '../runtime/limits.ts';
import { absolute } from '../runtime/paths.ts';
import type { World } from '../runtime/world.ts';
import { nodeWorld } from './world.ts';

/** What the generated entry hands over. The optional parts are there only if the rules use them. */
export interface Guard extends Features {
  policy: CuedPolicy;
  registration: Registration;
  wire: Wire;
  run: World['run'];
  appendLogs?: (outcome: Outcome) => void;
  limitReturns?: (event: HookEvent, outcome: Outcome, script: string) => void;
}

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

async function hear(guard: Guard, payload: Json, script: string): Promise<Answer> {
  const { policy, registration, wire } = guard;
  if (payload.tool_name === PROBE_TOOL) {
    const event = { name: String(payload.hook_event_name) };
    return wire.encode(event, failureOutcome(`${PROBE_TOOL} answered`, true));
  }
  const world = nodeWorld(registration.scope === 'project' ? resolve(script, '../../..') : undefined, guard.run);
  const decode = (raw: Json): HookEvent => wire.decode(raw, registration);
  const { event, places, outcome, policy: tried } = await judge({ policy, payload, decode, world, features: guard });
  if (event.call && tried.rules.length === 0) return { stdout: '', stderr: '', exitCode: 0 };
  if (event.name === 'Stop' || event.name === 'SubagentStop') guard.limitReturns?.(event, outcome, script);
  if (event.name === 'SessionStart') {
    outcome.watch = registration.watch?.map((path) =>
      absolute(
        places.rootFor(event.cwd),
        path.replace(/^~/, () => world.home),
      ),
    );
  }
  if (outcome.logs.length > 0) guard.appendLogs?.(outcome);
  return wire.encode(event, outcome);
}

function fail({ registration, wire }: Guard, name: string, payload: Json | undefined, error: unknown): Answer {
  // Input past a limit is refused even where a broken guard passes: otherwise padding would switch the rules off.
  const isUnread = error instanceof LimitError && (name === 'PreToolUse' || name === 'PreSkillShellCommand');
  const blocks = isUnread || registration.closed.includes(name);
  const result = name === 'PostToolUse' ? (payload?.tool_response ?? ' ') : undefined;
  return wire.encode({ name }, failureOutcome(error, blocks, result));
}

/** Answers one payload on stdin. The handler names its event, so that even unreadable input gets the right answer. */
export async function runHook(guard: Guard): Promise<void> {
  const [, script = '', registered] = process.argv;
  let payload: Json | undefined;
  let answer: Answer;
  try {
    payload = readPayload();
    answer = await hear(guard, payload, script);
  } catch (error) {
    const name = registered ?? (typeof payload?.hook_event_name === 'string' ? payload.hook_event_name : 'PreToolUse');
    answer = fail(guard, name, payload, error);
  }
  // `process.stdout` would load Node's streams, which takes longer than judging does.
  if (answer.stdout) writeFileSync(1, answer.stdout);
  if (answer.stderr) writeFileSync(2, answer.stderr);
  process.exit(answer.exitCode);
}
