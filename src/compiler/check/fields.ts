import type { FieldName, Template } from '../../model/policy.ts';
import {
  ACTS,
  AFTER_FIELDS,
  FIELDS,
  type FieldInfo,
  fieldInfo,
  type KnownField,
  knownField,
} from '../../model/subjects.ts';
import { keysOf } from '../../runtime/json.ts';
import type * as ast from '../ast.ts';
import type { Span } from '../diagnostic.ts';
import { didYouMean, nearest } from '../suggest.ts';
import type { Context } from './context.ts';
import type { Placed } from './values.ts';

export interface CheckedField extends FieldInfo {
  name: FieldName;
}

/** What people write who know the hosts' payloads. */
const HOST_SPELLINGS: Record<string, KnownField> = {
  file: 'path',
  file_path: 'path',
  filename: 'path.name',
  cmd: 'command',
  branch: 'git.branch',
  tool_name: 'tool',
  tool_input: 'input',
  permission_mode: 'mode',
};

function hintForMissing(field: KnownField, subject: string): string | undefined {
  if (AFTER_FIELDS.includes(field)) return 'It is known only once the call is over. Start the rule with `after`.';
  const owners = Object.entries(ACTS).flatMap(([act, { fields }]) => (fields.includes(field) ? `\`${act}\`` : []));
  if (subject === 'Bash' && field.startsWith('path'))
    return 'Use `Read`, `Write` or `Delete`: they cover the files of shell commands too.';
  return owners.length > 0
    ? `It belongs to ${owners.join(', ')}. A tool's own arguments are under \`input\`.`
    : undefined;
}

/** Reports the first of a rule's subjects that lacks a field. `written` is how the user named it. */
export function requireField(field: KnownField, written: string, node: { span: Span }, context: Context): boolean {
  const lacking = [...context.topic.fields].find(([, fields]) => !fields.has(field))?.[0];
  if (lacking)
    context.error('missing-field', node, `\`${lacking}\` has no \`${written}\``, hintForMissing(field, lacking));
  return !lacking;
}

function reportUnknown(node: ast.Field, context: Context): undefined {
  const { name } = node;
  if (name === 'flag')
    return context.error('unknown-field', node, '`flag` needs the name of an option', 'Write it as `flag "-m"`.');
  const [own = new Set<string>()] = context.topic.fields.values();
  const [head = '', ...rest] = name.split('.');
  const keyed = rest.length > 0 && nearest(head, ['env', 'input', 'event']);
  const guess =
    HOST_SPELLINGS[name] ??
    nearest(name, own) ??
    nearest(name, Object.keys(FIELDS)) ??
    (keyed && keyed !== head && [keyed, ...rest].join('.'));
  const help = guess
    ? `Did you mean \`${guess}\`?`
    : `The fields here are ${[...own].map((it) => `\`${it}\``).join(', ')}.`;
  return context.error('unknown-field', node, `There is no field \`${name}\``, help);
}

export function checkField(node: ast.Field, context: Context): CheckedField | undefined {
  const name = node.argument === undefined ? node.name : `${node.name} ${node.argument}`;
  const known = name === 'flag' ? undefined : knownField(name);
  if (!known) return reportUnknown(node, context);
  if (name === 'env')
    return context.error('unknown-field', node, '`env` needs the name of a variable', 'Write it as `env.CI`.');
  if (node.argument !== undefined && !/^-\S+$/.test(node.argument)) {
    return context.error(
      'bad-pattern',
      node,
      `\`${node.argument}\` is not an option`,
      'Write it with its dashes, as in `flag "--tag"`.',
    );
  }
  if (!requireField(known, known === 'flag' ? 'flag' : name, node, context)) return undefined;
  if (known === 'output' && !context.seen.command) {
    const help = 'Put a `fails`, `succeeds` or `run` before it. What the call itself returned is `result`.';
    return context.error(
      'no-command',
      node,
      "`output` is what the rule's own command printed, and none comes before it",
      help,
    );
  }
  const { eventKeys } = context.topic;
  const [key] = known === 'event' ? keysOf(name) : [];
  if (key && eventKeys && !eventKeys.has(key)) {
    context.warning(
      'unknown-event-key',
      node,
      `No host is known to send \`${key}\` with this event`,
      didYouMean(key, eventKeys),
    );
  }
  return { ...fieldInfo(known), name };
}

export function templateOf({ value, context }: Placed<'text' | 'command'>): Template {
  return value.parts.map((part) =>
    typeof part === 'string' ? part : { field: checkField(part, context)?.name ?? '' },
  );
}
