import { wire } from '../hosts/claude/wire.ts';
import type { HookEvent, Json, Outcome, Registration } from '../model/event.ts';
import type { Policy } from '../model/policy.ts';
import { failureOutcome } from '../runtime/failure.ts';
import { textOf } from '../runtime/json.ts';
import { type Features, judge } from '../runtime/judge.ts';
import { LimitError } from '../runtime/limits.ts';
import type { World } from '../runtime/world.ts';
import type { Engine } from './engine.ts';
import { combined, type Result, resultOf } from './results.ts';
import { modWorlds } from './world.ts';

const AFTER = ['PostToolUse', 'PostToolUseFailure'];

/** The rules inside Claude Code's own process. It judges the same payloads as the hook script, with the same wire. */
export class ModGuard {
  private worlds?: (engine: Engine) => World;
  /** What the last full payload said of the session, since the event before a call holds only the call. */
  private session: Json = {};
  /** The calls under way: whose each is, and the text that is to replace its result. */
  private readonly calls = new Map<unknown, { agentId: unknown; replacement?: string }>();

  constructor(
    private readonly policy: Policy,
    private readonly registration: Registration,
    private readonly features: Features,
  ) {}

  /** Wraps a whole call. A failed call's output can be replaced only here, by a refusal that carries the clean text. */
  async around(call: Json, proceed: () => Promise<Json>): Promise<Json> {
    const state: { agentId: unknown; replacement?: string } = { agentId: call.agentId };
    this.calls.set(call.tool_use_id, state);
    try {
      const result = await proceed();
      return state.replacement === undefined ? result : { deny: state.replacement };
    } finally {
      this.calls.delete(call.tool_use_id);
    }
  }

  /** Answers one of the events that hooks have. `proceed` runs the settings hooks. */
  async hear(name: string, engine: Engine, given: Json, proceed: () => Promise<Result>): Promise<Result> {
    if (given.permission_mode && !given.agent_id) {
      const { session_id, transcript_path, permission_mode, agent_type } = given;
      this.session = { session_id, transcript_path, permission_mode, agent_type };
    }
    const beneath = await proceed();
    if (!(name in this.registration.matchers)) return beneath;
    // A result that another hook has changed is the one that the model would read.
    const seen =
      beneath.updatedToolOutput === undefined ? given : { ...given, tool_response: beneath.updatedToolOutput };
    try {
      const payload = name === 'PreToolUse' ? await this.payloadOf(engine, given) : seen;
      this.worlds ??= await modWorlds(engine);
      const decode = (raw: Json): HookEvent => wire.decode(raw, this.registration);
      const { policy, features } = this;
      const { outcome } = await judge({ policy, payload, decode, world: this.worlds(engine), features });
      return combined(beneath, this.answer(name, engine, seen, outcome));
    } catch (error) {
      return combined(beneath, this.fail(name, engine, seen, error));
    }
  }

  /** The answer when the rules could not be asked. */
  fail(name: string, engine: Engine, given: Json, error: unknown): Result {
    const isAfter = AFTER.includes(name);
    const isUnread = error instanceof LimitError && (name === 'PreToolUse' || name === 'PreSkillShellCommand');
    const blocks = isUnread || this.registration.closed.includes(isAfter ? 'PostToolUse' : name);
    const result = isAfter ? (given.tool_response ?? ' ') : undefined;
    return this.answer(name, engine, given, failureOutcome(error, blocks, result));
  }

  private answer(name: string, engine: Engine, given: Json, outcome: Outcome): Result {
    const replaces = name === 'PostToolUseFailure' && outcome.result !== undefined;
    const call = this.calls.get(given.tool_use_id);
    if (replaces && call) call.replacement = textOf(outcome.result).trim() || '[redacted]';
    const { result, notice } = resultOf(
      name,
      wire.encode({ name }, replaces ? { ...outcome, result: undefined } : outcome),
    );
    if (notice) engine.tell(notice);
    return result;
  }

  private async payloadOf(engine: Engine, { tool, tool_use_id, ...input }: Json): Promise<Json> {
    const id = this.calls.get(tool_use_id)?.agentId;
    const agent = id
      ? { agent_id: id, agent_type: (await engine.agents()).find((it) => it.id === id)?.type ?? '' }
      : {};
    const call = { tool_name: tool, tool_input: input, tool_use_id };
    return { ...this.session, ...agent, ...call, hook_event_name: 'PreToolUse', cwd: await engine.cwd() };
  }
}
