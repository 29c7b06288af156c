import { isJson, type Json, type Outcome } from '../../model/event.ts';
import type { Case } from '../decide.ts';
import { mapTexts } from '../json.ts';
import { HOLE } from '../unknown.ts';

export const LOG_FORMAT = 1;

const OMITTED = '[omitted]';

/** Arguments that hold a file's contents or a prompt, in the hosts' own tools and by custom in MCP tools. */
const BULK = ['content', 'contents', 'old_string', 'new_string', 'new_source', 'edits', 'prompt', 'message', 'items'];

function withoutBulk(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutBulk);
  if (!isJson(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, member]) => [key, BULK.includes(key) ? OMITTED : withoutBulk(member)]),
  );
}

/** A script without the text that it writes to files. */
function withoutContents(script: string, { analysis: { items, documents } }: Case): string {
  const contents = items.flatMap((item) => (item.kind === 'write' && item.content ? [item.content] : []));
  if (contents.length === 0) return script;
  const lines = new Set(contents.flatMap((content) => content.split(HOLE).flatMap((piece) => piece.split('\n'))));
  let result = documents.reduce((text, body) => (body ? text.replace(body, `${OMITTED}\n`) : text), script);
  // Very short lines would also match the commands around them.
  for (const line of lines) if (line.trim().length > 3) result = result.replace(line.trim(), OMITTED);
  return result;
}

function loggedInput(situation: Case): unknown {
  const { call } = situation.event;
  const { deed } = call ?? {};
  if (deed?.kind === 'patch') {
    return { files: situation.analysis.items.flatMap((item) => (item.kind === 'write' ? [item.path] : [])) };
  }
  // Outside a call, as in PermissionRequest, a command has not been analysed and may be a whole patch.
  if (!call) return undefined;
  const input = withoutBulk(call.input) as Json;
  return deed?.kind === 'shell' ? { ...input, command: withoutContents(deed.script, situation) } : input;
}

export function auditRecord(situation: Case, outcome: Outcome, mask: (text: string) => string): Json {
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
