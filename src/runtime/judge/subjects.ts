import type { FileItem, Via } from '../../model/item.ts';
import { type Act, isDecision, type Rule } from '../../model/policy.ts';
import { Pending } from '../machine/facts.ts';
import { isCommitted } from '../scripts/committed.ts';
import { matchWildcard } from '../values/wildcard.ts';
import { applies } from './conditions.ts';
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

function isOfKind(rule: Rule, scope: Scope): boolean {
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

/** Actions on the call as a whole, for which a script's text has nothing to add. */
const ON_THE_CALL = ['replace', 'set', 'log', 'redact'];

/** False when a rule surely does not apply. Nothing is started to find out. */
function mayApply(rule: Rule, scope: Scope): boolean {
  try {
    return applies(rule, { ...scope });
  } catch (thrown) {
    if (thrown instanceof Pending && thrown.cost > 0) return true;
    throw thrown;
  }
}

function seesThrough(rule: Rule, via: Via, scope: Scope): boolean {
  const { item, places } = scope;
  if (rule.verb === 'allow') return false;
  if (!isDecision(rule.verb) && rule.actions?.every((action) => ON_THE_CALL.includes(action.do))) return false;
  // A rule that holds for the command itself has nothing more to say of it.
  if (item.kind === 'command' && item.repeats) {
    const original = { ...scope, item: item.repeats };
    if (isSubject(rule, original) && applies(rule, original)) return false;
  }
  // Asking git comes last, since most scripts hold nothing that any rule is about.
  return rule.scripts === true || (mayApply(rule, scope) && !isCommitted(via, places));
}

/** Whether an item is one of a rule's subjects. */
export function isSubject(rule: Rule, scope: Scope): boolean {
  const { via } = scope.item;
  return isOfKind(rule, scope) && (!via || seesThrough(rule, via, scope));
}
