import type { FieldInfo } from './info.ts';

/** The fields of a call or an event as a whole. */
export const EVENT_FIELDS = {
  prompt: { type: 'text', about: 'What the person typed' },
  message: { type: 'text', about: "The agent's last message" },
  'hooks.off': { type: 'boolean', about: 'Whether the changed settings switch this guard off' },
  result: { type: 'text', about: 'The text that the call returned' },
  failed: { type: 'boolean', about: 'Whether the call failed' },
  output: { type: 'text', on: 'all', about: "What the rule's own command printed" },
  choice: { type: 'text', on: 'all', about: 'In `offer`: the line that was chosen' },
  tool: { type: 'text', on: 'all', about: "The host's name for the tool" },
  host: {
    type: 'text',
    on: 'all',
    values: ['claude', 'codex', 'copilot', 'cursor'],
    about: '`claude`, `codex`, `copilot` or `cursor`',
  },
  mode: { type: 'text', on: 'all', about: 'The permission mode, such as `default` or `bypassPermissions`' },
  agent: { type: 'text', on: 'all', about: "The calling sub-agent's type; absent for the main agent" },
  input: { type: 'raw', on: 'all', keyed: true, about: 'Raw tool arguments, as `input.a.b[0]`' },
  event: { type: 'raw', on: 'all', keyed: true, about: "The host's raw payload, as `event.a.b`" },
} satisfies Record<string, FieldInfo>;
