import { isDeepStrictEqual } from 'node:util';
import { handlersOf, isOurHandler } from '../hosts/registered.ts';
import { parseSettings, UNTOUCHED } from '../hosts/settings-file.ts';
import { isJson, type Json } from '../model/event.ts';
import { Problem } from '../project/problem.ts';
import { JsonText } from './json-edit.ts';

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
