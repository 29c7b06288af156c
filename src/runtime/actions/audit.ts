import type { Json, Outcome } from '../../model/event.ts';
import type { Situation } from '../judge/decide.ts';
import { mapTexts } from '../values/json.ts';
import { withoutBulk, withoutContents } from './contents.ts';

export const LOG_FORMAT = 1;

function loggedInput(situation: Situation): unknown {
  const { call } = situation.event;
  const { use } = call ?? {};
  if (use?.kind === 'patch') {
    return { files: situation.analysis.items.flatMap((item) => (item.kind === 'write' ? [item.path] : [])) };
  }
  // Outside a call, as in PermissionRequest, a command has not been analysed and may be a whole patch.
  if (!call) return undefined;
  const input = withoutBulk(call.input) as Json;
  return use?.kind === 'shell' ? { ...input, command: withoutContents(use.script, situation.analysis) } : input;
}

export function auditRecord(situation: Situation, outcome: Outcome, mask: (text: string) => string): Json {
  const { host, name, call, payload } = situation.event;
  return {
    host,
    event: name,
    session: payload.session_id,
    tool: call?.tool ?? payload.tool_name,
    input: mapTexts(loggedInput(situation), mask),
    verdict: outcome.verdict ?? 'pass',
    rules: [...new Set([...outcome.rulings, ...outcome.effects].map(({ rule }) => rule))],
  };
}
