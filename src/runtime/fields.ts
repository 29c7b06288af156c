import type { HookEvent } from '../model/event.ts';
import type { CommandItem, FileItem, Item } from '../model/item.ts';
import type { FieldName, Scalar } from '../model/policy.ts';
import { Pending } from './facts.ts';
import { gitFact } from './git.ts';
import { fileItem } from './items.ts';
import { keysOf, textOf, valueAt } from './json.ts';
import { folderOf, knownPart, nameOf, relative } from './paths.ts';
import type { Places } from './places.ts';
import { HOLE, isUnknown, literal, untagged } from './unknown.ts';

/** One rule looking at one item. */
export interface Scope {
  event: HookEvent;
  places: Places;
  item: Item;
  /** What the rule's own command printed, or the fact that it has yet to run. */
  output?: string | Pending;
}

type Value = Scalar | Scalar[] | undefined;

export function fileOf({ item, event }: Scope): FileItem | undefined {
  if (item.kind === 'read' || item.kind === 'write') return item;
  return event.path === undefined ? undefined : fileItem(item, literal(event.path), { kind: 'read' });
}

export function changeOf(item: FileItem, { event, places }: Pick<Scope, 'event' | 'places'>): string | undefined {
  if (item.change !== 'put') return item.change;
  if (item.remote || isUnknown(item.path) || event.call?.phase === 'after') return HOLE;
  return places.kindOf(item.spelled) ? 'modify' : 'create';
}

function pathPart(field: FieldName, path: string, places: Places): Scalar {
  const name = nameOf(path);
  switch (field) {
    case 'path.name':
      return name;
    case 'path.stem':
      return name.lastIndexOf('.') > 0 ? name.slice(0, name.lastIndexOf('.')) : name;
    case 'path.dir':
      return path.includes('/') ? folderOf(path) : HOLE;
    case 'path.relative':
      return path.startsWith('/') ? relative(places.rootFor(path), path) : path;
    case 'path.known':
      return knownPart(path);
    case 'path.temporary':
      return path.startsWith('/') ? places.isTemporary(path) : HOLE;
    default:
      return path;
  }
}

function domainOf(url: string): string | undefined {
  const [, authority = ''] = /^(?:[a-z][\w+.-]*:\/\/)?([^/?#]*)/i.exec(url) ?? [];
  if (isUnknown(authority)) return authority.replace(/^.*@|:\d*$/g, '').toLowerCase();
  try {
    return new URL(/^[a-z][\w+.-]*:\/\//i.test(url) ? url : `http://${url}`).hostname.toLowerCase().replace(/\.$/, '');
  } catch {
    return HOLE;
  }
}

function commandField(field: FieldName, item: CommandItem): Value {
  switch (field) {
    case 'command':
      return [item.program, ...item.words.slice(1).map(({ text }) => untagged(text))].join(' ');
    case 'program':
      return item.program;
    case 'args':
      return item.words.slice(1).map(({ text }) => untagged(text));
    case 'stdin':
      return item.stdin && untagged(item.stdin);
    case 'piped':
      return item.piped;
    case 'code':
      return item.code;
    case 'code.from':
      return item.codeFrom;
    case 'sql':
      return item.tests.sql();
    default:
      return item.tests.flag(field.slice('flag '.length));
  }
}

function fromJson(value: unknown): Scalar[] {
  if (value === undefined || value === null) return [];
  if (Array.isArray(value)) return value.flatMap(fromJson);
  if (typeof value === 'number' || typeof value === 'boolean') return [value];
  return [literal(typeof value === 'string' ? value : JSON.stringify(value))];
}

function contentOf(scope: Scope): string | undefined {
  const file = fileOf(scope);
  if (scope.item.kind !== 'event') return file?.content;
  const text = file && scope.places.facts.read(file.path);
  return text && literal(text);
}

function lineCount(content: string): number | string {
  if (isUnknown(content)) return HOLE;
  return content === '' ? 0 : content.split('\n').length - Number(content.endsWith('\n'));
}

function fieldValue(field: FieldName, scope: Scope): Value {
  const { event, item, places } = scope;
  const { call } = event;
  const dot = field.search(/[.[]/);
  switch (dot < 0 ? field : field.slice(0, dot)) {
    case 'path': {
      const file = fileOf(scope);
      return file && places.namesOf(file).map((name) => pathPart(field, name, places));
    }
    case 'content':
      return contentOf(scope);
    case 'lines': {
      const content = contentOf(scope);
      return content === undefined ? undefined : lineCount(content);
    }
    case 'change':
      return item.kind === 'write' ? changeOf(item, scope) : undefined;
    case 'recursive':
      return fileOf(scope)?.recursive;
    case 'url':
      return item.kind === 'fetch' ? item.url : undefined;
    case 'domain':
      return item.kind === 'fetch' ? domainOf(item.url) : undefined;
    case 'remote':
      return item.remote;
    case 'script':
      return call?.deed?.kind === 'shell' ? literal(call.deed.script) : undefined;
    case 'prompt':
    case 'message':
    case 'host':
    case 'mode':
    case 'agent':
      return fromJson(event[field as 'prompt']);
    case 'hooks':
      return event.disarmedBy?.(contentOf(scope));
    case 'result':
      return call?.phase === 'after' ? literal(textOf(call.result)) : undefined;
    case 'failed':
      return call?.phase === 'after' ? (call.failed ?? HOLE) : undefined;
    case 'output':
      if (scope.output instanceof Pending) throw scope.output;
      return scope.output;
    case 'tool':
      return fromJson(call?.tool ?? event.payload.tool_name);
    case 'cwd':
      return item.cwd;
    case 'env': {
      const name = field.slice(dot + 1);
      return item.env?.(name) ?? (item.remote ? HOLE : places.facts.env(name));
    }
    case 'git': {
      const place = (item.kind === 'command' ? item.repository : fileOf(scope)?.path) ?? item.cwd;
      return item.remote ? undefined : gitFact(places, place, field);
    }
    case 'input':
      return fromJson(valueAt(call?.input ?? event.payload.tool_input, keysOf(field)));
    case 'event':
      return fromJson(valueAt(event.payload, keysOf(field)));
    default:
      return item.kind === 'command' ? commandField(field, item) : undefined;
  }
}

export const isPathField = (field: FieldName): boolean => field === 'path' || field.startsWith('path.');

/** A field's values: none when absent, several for a list. A path field has one for each name of a link. */
export function readField(field: FieldName, scope: Scope): Scalar[] {
  const { given } = scope.event;
  const value = given && Object.hasOwn(given, field) ? given[field] : fieldValue(field, scope);
  if (value === undefined) return [];
  return Array.isArray(value) ? value : [value];
}
