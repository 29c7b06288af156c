import { isDeepStrictEqual } from 'node:util';
import { handlersOf, isOurHandler } from '../hosts/registered.ts';
import { parseSettings, UNTOUCHED } from '../hosts/settings-file.ts';
import { isJson, type Json } from '../model/event.ts';
import { Problem } from '../project/problem.ts';
import { JsonText } from './json-edit.ts';

/** Our matcher groups, by event. */
export type Groups = Record<string, Json[]>;

export interface MergeOptions {
  /** Which handlers to replace, where a file holds those of several guards. */
  isOurs?: (handler: unknown) => boolean;
  /** For a file that shows none of its own. */
  indent?: string;
}

const listsOf = ({ hooks }: Json): [string, unknown[]][] =>
  Object.entries(isJson(hooks) ? hooks : {}).filter((entry): entry is [string, unknown[]] => Array.isArray(entry[1]));

/**
 * On our groups: the user's own empty containers that we filled, which stay when our entries go. Each is `file`,
 * `hooks` or an event, or `blank` for a file without JSON; any blank space that it held follows a `=`. With `Line` after
 * its name, it is a container that was on one line. Hosts ignore it.
 */
const KEEPS = 'hookrulesKeeps';

const pathOf = (container: string): string[] =>
  container === 'file' ? [] : container === 'hooks' ? ['hooks'] : ['hooks', container];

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

/** Puts one event's groups in place of ours, where ours were, since Codex trusts each handler by its position. */
function mergeEvent(
  json: JsonText,
  event: string,
  groups: unknown[],
  wanted: Json[],
  isOurs: (it: unknown) => boolean,
): void {
  const whollyOurs = groups.flatMap((group, at) =>
    handlersOf(group).length > 0 && handlersOf(group).every(isOurs) ? at : [],
  );
  for (let index = groups.length - 1; index >= 0; index--) {
    const [group, path, replacement] = [groups[index], ['hooks', event, index], wanted[whollyOurs.indexOf(index)]];
    if (replacement) {
      if (!isDeepStrictEqual(group, replacement)) json.replace(path, replacement);
    } else if (whollyOurs.includes(index)) json.remove(path);
    else {
      const ours = handlersOf(group).flatMap((handler, at) => (isOurs(handler) ? at : []));
      for (const at of ours.reverse()) json.remove([...path, 'hooks', at]);
    }
  }
  for (const group of wanted.slice(whollyOurs.length)) json.append(['hooks', event], group);
}

/** The file's text with exactly these groups as ours, or `undefined` if no file is needed. */
export function mergeSettings(
  name: string,
  text: string | undefined,
  groups: Groups,
  { isOurs = isOurHandler, indent }: MergeOptions = {},
): string | undefined {
  const json = new JsonText(text?.trim() ? text : '{}\n', indent);
  const settings = parseSettings(name, json.text);
  const events = Object.keys(groups);
  if (events.length === 0 && !listsOf(settings).some(([, list]) => list.flatMap(handlersOf).some(isOurs))) return text;
  const { hooks = {} } = settings;
  const misshapen = isJson(hooks) ? events.find((event) => event in hooks && !Array.isArray(hooks[event])) : '';
  if (misshapen !== undefined) {
    throw new Problem(
      `In ${name}, ${misshapen ? `\`hooks.${misshapen}\` has to be a list` : '`hooks` has to be an object'}`,
      UNTOUCHED,
    );
  }

  const kept = keptContainers(json, settings, text);
  const filled = events.length > 0 ? ['file', 'hooks', ...events] : [];
  const present = ['file', ...(settings.hooks ? ['hooks'] : []), ...listsOf(settings).map(([event]) => event)];
  for (const it of present) if (filled.includes(it) && json.split(pathOf(it))) kept.set(`${it}Line`, '');
  const marks = [...kept]
    .filter(([it]) => it === 'blank' || filled.includes(it.replace(/Line$/, '')))
    .map(([it, space]) => (space ? `${it}=${space}` : it));
  const wanted = (event: string): Json[] =>
    (events.includes(event) ? (groups[event] as Json[]) : []).map((group) => ({
      ...group,
      ...(marks.length > 0 && { [KEEPS]: marks }),
    }));

  if (settings.hooks === undefined) json.append([], {}, 'hooks');
  for (const event of events) if (!(event in (hooks as Json))) json.append(['hooks'], wanted(event), event);
  for (const [event, list] of listsOf(settings)) mergeEvent(json, event, list, wanted(event), isOurs);
  for (const container of present.reverse().filter((it) => !filled.includes(it))) {
    const [path, space] = [pathOf(container), kept.get(container)];
    if (json.inside(path).trim()) {
      if (kept.has(`${container}Line`)) json.join(path);
    } else if (space !== undefined) json.setInside(path, space);
    else if (container === 'file') return kept.get('blank');
    else json.remove(path);
  }
  return json.text;
}
