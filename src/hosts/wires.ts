import type { Json, Wire } from '../model/event.ts';
import type { HostName, Rule, Verb } from '../model/policy.ts';
import { EVENTS as CLAUDE_EVENTS } from './claude/events.ts';
import { wire as claudeWire } from './claude/wire.ts';
import { EVENTS as CODEX_EVENTS } from './codex/events.ts';
import { wire as codexWire } from './codex/wire.ts';
import type { EventTable } from './event-table.ts';

/** In an answer that a settings entry asked to be marked, what comes before this is not the guard's. */
export const MARK = '@hookrules:';

/** What a running guard has to know of the host that started it. */
export interface RunningWire {
  wire: Wire;
  events: EventTable;
  /** Decisions that have no effect there. */
  ignores: Verb[];
}

const OWN: Record<HostName, RunningWire> = {
  claude: { wire: claudeWire, events: CLAUDE_EVENTS, ignores: [] },
  codex: { wire: codexWire, events: CODEX_EVENTS, ignores: ['allow', 'defer'] },
};

/** The host behind a payload, in a guard that was installed for `host`. */
export const wireFor = (host: HostName, _payload: Json): RunningWire => OWN[host];

/** One policy serves every host, and each takes the rules that it can act on. */
export function carriedOn({ events, ignores }: RunningWire, rules: Rule[]): Rule[] {
  return rules.flatMap((rule) => {
    if (!rule.events) return rule.actions || !ignores.includes(rule.verb) ? rule : [];
    const usable = rule.events.filter((event) => rule.verb !== 'deny' || events[event]?.blocks);
    return usable.length === rule.events.length ? rule : { ...rule, events: usable };
  });
}
