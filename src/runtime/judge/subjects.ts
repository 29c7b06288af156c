import type { FileItem, Item } from '../../model/item.ts';
import type { Act, Rule } from '../../model/policy.ts';
import { matchWildcard } from '../values/wildcard.ts';
import { changeOf } from './fields/file.ts';
import type { Scope } from './scope.ts';
import { seesThrough } from './through-scripts.ts';

/** Codex turns the hyphens of MCP names into underscores, so both count as one. */
export const toolKey = (name: string): string => (name.startsWith('mcp__') ? name.replaceAll('-', '_') : name);

export const namesTool = ({ tools }: Rule, tool: string | undefined): boolean =>
  tool !== undefined && (tools ?? []).some((pattern) => matchWildcard(toolKey(pattern), toolKey(tool)));

const ACTS = { command: 'Bash', read: 'Read', fetch: 'Fetch' } as const;

const isWriting = (act: Act): boolean => act === 'Write' || act === 'Edit' || act === 'Delete';

function coversWrite(acts: Act[], item: FileItem, scope: Scope): boolean {
  const removes = item.change === 'delete' || item.change === 'move';
  if (scope.event.call?.phase === 'after') {
    if (item.remote || !acts.some(isWriting)) return false;
    if (!scope.places.kindOf(item.spelled)) return removes && acts.includes('Delete');
    return !removes && (acts.includes('Write') || (acts.includes('Edit') && item.change !== 'create'));
  }
  if (acts.includes('Write') || (removes && acts.includes('Delete'))) return true;
  return acts.includes('Edit') && (removes || changeOf(item, scope) === 'modify');
}

/** Whether a rule names items of this kind, by an event, a tool or an act. */
export function namesKind({ events, tools, acts }: Rule, kind: Item['kind']): boolean {
  if (kind === 'event') return events !== undefined;
  if (kind === 'call') return tools !== undefined;
  if (kind === 'write') return acts?.some(isWriting) ?? false;
  return acts?.includes(ACTS[kind]) ?? false;
}

function isOfKind(rule: Rule, scope: Scope): boolean {
  const { event, item } = scope;
  const { call } = event;
  if (item.kind === 'event') return rule.events?.includes(event.name) ?? false;
  if ((rule.verb === 'after') !== (call?.phase === 'after')) return false;
  if (item.kind === 'call') return namesTool(rule, call?.tool) || namesTool(rule, call?.alias);
  if (item.kind === 'write') return coversWrite(rule.acts ?? [], item, scope);
  return rule.acts?.includes(ACTS[item.kind]) ?? false;
}

/** Whether an item is one of a rule's subjects. */
export function isSubject(rule: Rule, scope: Scope): boolean {
  const { via } = scope.item;
  return isOfKind(rule, scope) && (!via || seesThrough(rule, via, scope));
}
