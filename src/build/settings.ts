import { isDeepStrictEqual } from 'node:util';
import { type ParseError, printParseErrorCode, visit } from 'jsonc-parser';
import { positionOf } from '../compiler/diagnostic.ts';
import type { Host } from '../hosts/host.ts';
import { isJson, type Json } from '../model/event.ts';
import { JsonText } from './json-edit.ts';
import { Problem } from './problem.ts';

const UNTOUCHED = 'Mend it, then run the command again. No file was changed.';

function describe(code: ParseError['error'], found: string): string {
  const name = printParseErrorCode(code);
  if (name === 'InvalidCommentToken') return 'JSON has no comments';
  if (/^[“”‘’']/.test(found)) return 'JSON needs straight double quotes';
  if (/^[}\]]/.test(found) && /^(PropertyName|Value)Expected/.test(name)) return 'a comma has nothing after it';
  if (name === 'InvalidSymbol') return `\`${found}\` does not belong here`;
  return name.replace(/\B[A-Z]/g, ' $&').toLowerCase();
}

/** A settings file's value. Throws, naming the line, on anything but one JSON object with distinct keys. */
export function parseSettings(name: string, text: string): Json {
  const fail = (offset: number, what: string): never => {
    const { line, column } = positionOf({ name, text }, offset);
    throw new Problem(`${name}:${line}:${column} is not valid settings JSON: ${what}`, UNTOUCHED);
  };
  const keys: Set<string>[] = [];
  visit(
    text,
    {
      onError: (code, offset, length) =>
        fail(offset, describe(code, text.slice(offset, offset + Math.min(length, 20)))),
      onObjectBegin: () => void keys.push(new Set()),
      onObjectEnd: () => void keys.pop(),
      onObjectProperty(key, offset) {
        if (keys.at(-1)?.has(key)) fail(offset, `\`${key}\` is there twice`);
        keys.at(-1)?.add(key);
      },
    },
    { disallowComments: true },
  );
  const settings: unknown = JSON.parse(text);
  return isJson(settings) ? settings : fail(0, 'it has to be an object');
}

/** Throws if the host would drop the whole file, and with it our hooks. */
export function checkSettings(host: Host, name: string, settings: Json): void {
  const [issue] = host.settings.safeParse(settings).error?.issues ?? [];
  if (!issue) return;
  const where = issue.path.length > 0 ? `\`${issue.path.join('.')}\`: ` : '';
  throw new Problem(`${host.title} would ignore all of ${name}. ${where}${issue.message}`, UNTOUCHED);
}

/** Ours start the script with an event's name. A user's hook that only mentions the file is not. */
export const isOurHandler = (handler: unknown): boolean =>
  isJson(handler) &&
  typeof handler.command === 'string' &&
  /node "[^\n]*hooks\/hookrules\.cjs" [A-Z]\w+/.test(handler.command);

const handlersOf = (group: unknown): unknown[] => (isJson(group) && Array.isArray(group.hooks) ? group.hooks : []);

const listsOf = ({ hooks }: Json): [string, unknown[]][] =>
  Object.entries(isJson(hooks) ? hooks : {}).filter((entry): entry is [string, unknown[]] => Array.isArray(entry[1]));

export const hasOurEntries = (settings: Json): boolean =>
  listsOf(settings).some(([, groups]) => groups.flatMap(handlersOf).some(isOurHandler));

/**
 * On our groups: the user's own empty containers that we filled, which stay when our entries go. Each is `file`,
 * `hooks` or an event, or `blank` for a file without JSON; any blank space that it held follows a `=`. Hosts ignore it.
 */
const KEEPS = 'hookrulesKeeps';

function keptContainers(json: JsonText, settings: Json, text: string | undefined): Map<string, string> {
  const lists = listsOf(settings);
  const isEmpty = (value: unknown): boolean => isJson(value) && Object.keys(value).length === 0;
  const kept = new Map<string, string>();
  for (const group of lists.flatMap(([, groups]) => groups)) {
    for (const mark of isJson(group) && Array.isArray(group[KEEPS]) ? group[KEEPS] : []) {
      const [, name, space = ''] = /^(\w+)(?:=([ \t\r\n]*))?$/.exec(String(mark)) ?? [];
      if (name) kept.set(name, space);
    }
  }
  if (text?.trim() === '') kept.set('blank', text);
  else if (text && isEmpty(settings)) kept.set('file', json.inside([]));
  if (isEmpty(settings.hooks)) kept.set('hooks', json.inside(['hooks']));
  for (const [event, groups] of lists) if (groups.length === 0) kept.set(event, json.inside(['hooks', event]));
  return kept;
}

/** Puts one event's group in place of ours, where ours was, since Codex trusts each handler by its position. */
function mergeEvent(json: JsonText, event: string, groups: unknown[], wanted: Json | undefined): { left: number } {
  const isOurs = (group: unknown): boolean => handlersOf(group).length > 0 && handlersOf(group).every(isOurHandler);
  const place = wanted ? groups.findIndex(isOurs) : -1;
  let left = groups.length;
  for (let index = groups.length - 1; index >= 0; index--) {
    const [group, path] = [groups[index], ['hooks', event, index]];
    if (index === place) {
      if (!isDeepStrictEqual(group, wanted)) json.replace(path, wanted);
    } else if (isOurs(group)) {
      json.remove(path);
      left--;
    } else {
      const ours = handlersOf(group).flatMap((handler, at) => (isOurHandler(handler) ? at : []));
      for (const at of ours.reverse()) json.remove([...path, 'hooks', at]);
    }
  }
  if (wanted && place < 0) json.append(['hooks', event], wanted);
  return { left: wanted ? left + 1 : left };
}

/** The file's text with exactly these groups as ours, or `undefined` if no file is needed. */
export function mergeSettings(
  name: string,
  text: string | undefined,
  groups: Record<string, Json>,
): string | undefined {
  const json = new JsonText(text?.trim() ? text : '{}\n');
  const settings = parseSettings(name, json.text);
  const events = Object.keys(groups);
  if (events.length === 0 && !hasOurEntries(settings)) return text;
  const { hooks = {} } = settings;
  const misshapen = isJson(hooks) ? events.find((event) => event in hooks && !Array.isArray(hooks[event])) : '';
  if (misshapen !== undefined) {
    throw new Problem(
      `In ${name}, ${misshapen ? `\`hooks.${misshapen}\` has to be a list` : '`hooks` has to be an object'}`,
      UNTOUCHED,
    );
  }
  const kept = keptContainers(json, settings, text);
  const marks = [...kept]
    .filter(([it]) => ['blank', 'file', 'hooks', ...events].includes(it))
    .map(([it, space]) => (space ? `${it}=${space}` : it));
  const wanted = (event: string): Json | undefined =>
    events.includes(event) ? { ...groups[event], ...(marks.length > 0 && { [KEEPS]: marks }) } : undefined;

  if (settings.hooks === undefined) json.append([], {}, 'hooks');
  for (const event of events) if (!(event in (hooks as Json))) json.append(['hooks'], [wanted(event)], event);
  const restore = (key: string, path: string[]): void => {
    const space = kept.get(key);
    if (space === undefined) json.remove(path);
    else json.setInside(path, space);
  };
  for (const [event, list] of listsOf(settings)) {
    if (mergeEvent(json, event, list, wanted(event)).left === 0) restore(event, ['hooks', event]);
  }
  if (!json.inside(['hooks']).trim()) restore('hooks', ['hooks']);
  if (json.inside([]).trim()) return json.text;
  if (!kept.has('file')) return kept.get('blank');
  restore('file', []);
  return json.text;
}
