import type { FileItem } from '../../model/item.ts';
import type { Act, Rule } from '../../model/policy.ts';
import { matchWildcard } from '../values/wildcard.ts';
import { changeOf } from './fields/file.ts';
import type { Scope } from './scope.ts';

/** Codex turns the hyphens of MCP names into underscores, so both count as one. */
export const toolKey = (name: string): string => (name.startsWith('mcp__') ? name.replaceAll('-', '_') : name);

export const namesTool = ({ tools }: Rule, tool: string | undefined): boolean =>
  tool !== undefined && (tools ?? []).some((pattern) => matchWildcard(toolKey(pattern), toolKey(tool)));

function coversWrite(acts: Act[], item: FileItem, scope: Scope): boolean {
  const removes = item.change === 'delete' || item.change === 'move';
  if (scope.event.call?.phase === 'after') {
    if (item.remote || !acts.some((act) => act === 'Write' || act === 'Edit' || act === 'Delete')) return false;
    if (!scope.places.kindOf(item.spelled)) return removes && acts.includes('Delete');
    return !removes && (acts.includes('Write') || (acts.includes('Edit') && item.change !== 'create'));
  }
  if (acts.includes('Write') || (removes && acts.includes('Delete'))) return true;
  return acts.includes('Edit') && (removes || changeOf(item, scope) === 'modify');
}

/** Whether an item is one of a rule's subjects. */
export function isSubject(rule: Rule, scope: Scope): boolean {
  const { event, item } = scope;
  const { call } = event;
  if (item.kind === 'event') return rule.events?.includes(event.name) ?? false;
  if ((rule.verb === 'after') !== (call?.phase === 'after')) return false;
  switch (item.kind) {
    case 'call':
      return namesTool(rule, call?.tool) || namesTool(rule, call?.alias);
    case 'command':
      return rule.acts?.includes('Bash') ?? false;
    case 'read':
      return rule.acts?.includes('Read') ?? false;
    case 'fetch':
      return rule.acts?.includes('Fetch') ?? false;
    case 'write':
      return rule.acts !== undefined && coversWrite(rule.acts, item, scope);
  }
}
