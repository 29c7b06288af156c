import { wire } from '../hosts/claude/wire.ts';
import { emptyOutcome, type HookEvent, type Json, type Outcome, type Registration } from '../model/event.ts';
import type { Policy } from '../model/policy.ts';
import { failureOutcome } from '../runtime/judge/failure.ts';
import { type Features, judge } from '../runtime/judge/judge.ts';
import { textOf } from '../runtime/values/json.ts';
import { LimitError } from '../runtime/values/limits.ts';
import type { Engine } from './engine.ts';
import { combined, type Result, resultOf } from './results.ts';
import { modWorlds, type WorldMaker } from './world.ts';

const AFTER = ['PostToolUse', 'PostToolUseFailure'];

/** A call under way: whose it is, and the text that is to replace its result. */
interface Running {
  agentId: unknown;
  replacement?: string;
}

/** The rules inside Claude Code's own process. It judges the same payloads as the hook script, with the same wire. */
export class ModGuard {
  private worlds?: WorldMaker;
  /** What the last full payload said of the session, since the event before a call holds only the call. */
  private session: Json = {};
  private readonly calls = new Map<unknown, Running>();

  constructor(
    private readonly policy: Policy,
    private readonly registration: Registration,
    private readonly features: Features,
  ) {}

  /** Wraps a whole call. A failed call's output can be replaced only here, by a refusal that carries the clean text. */
  async around(call: Json, proceed: () => Promise<Json>): Promise<Json> {
    const state: Running = { agentId: call.agentId };
    this.calls.set(call.tool_use_id, state);
    try {
      const result = await proceed();
      return state.replacement === undefined ? result : { deny: state.replacement };
    } finally {
      this.calls.delete(call.tool_use_id);
    }
  }

  /** Answers one of the events that hooks have. `proceed` runs the settings hooks. */
  async answer(name: string, engine: Engine, given: Json, proceed: () => Promise<Result>): Promise<Result> {
    if (given.permission_mode && !given.agent_id) {
      const { session_id, transcript_path, permission_mode, agent_type } = given;
      this.session = { session_id, transcript_path, permission_mode, agent_type };
    }
    if (!(name in this.registration.matchers)) return proceed();
    const [beneath, payload] = await Promise.all([
      proceed(),
      name === 'PreToolUse' ? this.payloadOf(engine, given) : given,
    ]);
    // A result that another hook has changed is the one that the model would read.
    const { updatedToolOutput: changed } = beneath;
    const seen = changed === undefined ? payload : { ...payload, tool_response: changed };
    const outcome = await this.judged(engine, seen).catch((error: unknown) => this.failure(name, seen, error));
    const { result, notice } = this.resultFor(name, seen, outcome, beneath);
    if (notice) engine.tell(notice);
    return result;
  }

  /** The refusal for when `answer` itself threw or hung. It asks nothing of the host, so it cannot fail in turn. */
  refuse(name: string, given: Json, why: string): Result {
    return this.resultFor(name, given, this.failure(name, given, why), {}).result;
  }

  private async judged(engine: Engine, payload: Json): Promise<Outcome> {
    this.worlds ??= await modWorlds(engine);
    const decode = (raw: Json): HookEvent => wire.decode(raw, this.registration);
    const { policy, features } = this;
    return (await judge({ policy, payload, decode, world: this.worlds(engine, decode(payload)), features })).outcome;
  }

  private failure(name: string, given: Json, error: unknown): Outcome {
    const isAfter = AFTER.includes(name);
    const isUnread = error instanceof LimitError && (name === 'PreToolUse' || name === 'PreSkillShellCommand');
    const blocks = isUnread || this.registration.closed.includes(isAfter ? 'PostToolUse' : name);
    if (!isAfter || !blocks) return failureOutcome(error, blocks);
    // The host sends the original if a new result does not fit the tool's shape, so the whole call is answered instead.
    const call = this.calls.get(given.tool_use_id);
    if (call) call.replacement = textOf(failureOutcome(error, true, ' ').result);
    return emptyOutcome();
  }

  private resultFor(name: string, given: Json, outcome: Outcome, beneath: Result): { result: Result; notice?: string } {
    const masked = name === 'PostToolUseFailure' ? outcome.result : undefined;
    const own = resultOf(
      name,
      wire.encode({ name }, masked === undefined ? outcome : { ...outcome, result: undefined }),
    );
    const result = combined(beneath, own.result);
    const call = this.calls.get(given.tool_use_id);
    // The refusal takes the place of the hooks' context too.
    if (call && masked !== undefined)
      call.replacement = [textOf(masked), ...(result.additionalContext ?? [])].join('\n\n').trim() || '[redacted]';
    return { result, notice: own.notice };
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
