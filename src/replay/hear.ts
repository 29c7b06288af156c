import { type Compilation, policyFor } from '../compiler/compile.ts';
import { hosts } from '../hosts/index.ts';
import type { PastCall } from '../hosts/transcript.ts';
import type { Json, Outcome } from '../model/event.ts';
import type { Item } from '../model/item.ts';
import type { Action, HostName, Policy, Rule, Verdict } from '../model/policy.ts';
import { failureOutcome } from '../runtime/failure.ts';
import { judge } from '../runtime/judge.ts';
import { LimitError } from '../runtime/limits.ts';
import type { World } from '../runtime/world.ts';
import { ALL_FEATURES } from '../trust/features.ts';
import { FORMATS } from './find.ts';
import type { Past } from './past.ts';

/** What the rules make of one past call. */
export interface Heard {
  verdict?: Verdict;
  /** The rules behind the verdict. */
  deciders: string[];
  /** Every rule that decided, warned or acted, with the item that it was about where that is known. */
  fired: Map<string, Item | undefined>;
  items: Item[];
}

export const payloadOf = ({ id, cwd, tool, input, mode, agent }: PastCall): Json => ({
  hook_event_name: 'PreToolUse',
  cwd,
  tool_name: tool,
  tool_input: input,
  tool_use_id: id,
  permission_mode: mode,
  agent_type: agent,
});

/** An action whose command is not run leaves no trace. One that only names its command shows that the rule fired. */
const inert = (action: Action): Action => ('command' in action ? { do: 'notify', text: action.command } : action);

export const isCallEvent = (event: string): boolean => /^(Pre|Post)ToolUse/.test(event);

const waitsForResult = ({ verb, events = [] }: Rule): boolean =>
  verb === 'after' || events.some((event) => event.startsWith('PostToolUse'));

/** One version of the rules, as one host's guard would apply them. */
export class Guard {
  private readonly policy: Policy;
  private readonly hearsResults: boolean;

  constructor(
    compilation: Pick<Compilation, 'options' | 'rules'>,
    private readonly host: HostName,
  ) {
    const { failure, rules } = policyFor(compilation, host);
    const guarded = compilation.options.hosts.includes(host) ? rules : [];
    this.policy = { failure, rules: guarded.map((rule) => ({ ...rule, actions: rule.actions?.map(inert) })) };
    this.hearsResults = guarded.some(waitsForResult);
  }

  /** Judges the call as it was about to run. */
  async before(call: PastCall, past: Past): Promise<Heard> {
    const heard: Heard = { deciders: [], fired: new Map(), items: [] };
    const { verdict, rulings } = await this.hear(payloadOf(call), past.before(call), heard).catch((error: unknown) => {
      const outcome = failureOutcome(error, error instanceof LimitError || this.policy.failure === 'deny');
      heard.fired.set('hookrules', undefined);
      return outcome;
    });
    const deciders = rulings.flatMap(({ rule, decision }) => (decision === verdict ? rule : []));
    return { ...heard, verdict, deciders: [...new Set(deciders)] };
  }

  /** Adds the rules that react to the result, if the call ran and would run again. */
  async after(call: PastCall, past: Past, heard: Heard): Promise<void> {
    const report = this.hearsResults && heard.verdict !== 'deny' && call.ending;
    const news = report && FORMATS[this.host].afterwards(report);
    if (!news) return;
    await this.hear({ ...payloadOf(call), ...news }, past.after(call, heard.items), heard).catch(() =>
      heard.fired.set('hookrules', undefined),
    );
  }

  private async hear(payload: Json, world: World, heard: Heard): Promise<Outcome> {
    const { wire } = hosts[this.host];
    const { outcome, analysis, matches } = await judge({
      policy: this.policy,
      payload,
      decode: wire.decode,
      world,
      features: ALL_FEATURES,
    });
    heard.items = analysis.items;
    for (const { rule } of [...outcome.rulings, ...outcome.effects])
      heard.fired.set(rule, matches.find((match) => match.rule.name === rule)?.scope.item);
    return outcome;
  }
}
