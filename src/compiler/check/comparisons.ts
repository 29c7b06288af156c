import type { Condition, Scalar, Test } from '../../model/policy.ts';
import { matchWildcard } from '../../runtime/wildcard.ts';
import type * as ast from '../ast.ts';
import { didYouMean } from '../suggest.ts';
import type { Context } from './context.ts';
import { type CheckedField, checkField } from './fields.ts';
import { checkShellSyntax, globsOf, pathPatternsOf, patternText } from './patterns.ts';
import { membersOf, type Placed } from './values.ts';

type Compare = ast.Condition & { kind: 'compare' };

/** Stands in for a condition that had an error. It never holds. */
export const BROKEN: Condition = { op: 'or', of: [] };

function anyOf(tests: (Test & { any: unknown[] })[]): Condition {
  const filled = tests.filter(({ any }) => any.length > 0);
  return filled.length === 1 ? (filled[0] as Test) : { op: 'or', of: filled };
}

const ofKind = <K extends Placed['value']['kind']>(members: Placed[], kind: K): Placed<K>[] =>
  members.filter((member): member is Placed<K> => member.value.kind === kind);

function searchText(placed: Placed<'text'>, field: CheckedField): string {
  const { value, context } = placed;
  if (value.value.trim() === '' && (field.name === 'command' || value.value === '')) {
    context.error('bad-pattern', value, 'This pattern is empty');
  } else if (field.name === 'command') checkShellSyntax(placed);
  if (/^\^|\.[*+]|\\[sbdw]/.test(value.value) && !field.name.startsWith('content')) {
    context.warning(
      'odd-pattern',
      value,
      '`~` looks for this text as it is, but it reads like a regex',
      'Write a regex between slashes: `/…/`.',
    );
  } else if (field.type === 'path' && value.value.includes('*')) {
    context.warning(
      'odd-pattern',
      value,
      '`~` looks for this text as it is, with its `*`',
      `For a glob, write \`${field.name} is\`.`,
    );
  }
  return patternText(placed);
}

function search(node: Compare, field: CheckedField, context: Context): Condition {
  const members = membersOf(node.value, context, '~', ['text', 'regex']);
  const texts = ofKind(members, 'text').map((placed) => searchText(placed, field));
  const regexes = ofKind(members, 'regex').map(({ value, context: own }) => {
    if (field.name === 'command' && /\\\||&&/.test(value.source)) {
      const help = 'For a pipe into an interpreter use `code.from`. The raw text of the call is `script`.';
      own.warning(
        'odd-pattern',
        value,
        'A `|` or `&&` is never part of one command, so this cannot match as meant',
        help,
      );
    }
    return { source: value.source, flags: value.flags };
  });
  return anyOf([
    field.name === 'command'
      ? { op: 'mentions', any: texts.map((text) => text.trim().split(/\s+/)) }
      : { op: 'contains', field: field.name, any: texts },
    { op: 'regex', field: field.name, any: regexes },
  ]);
}

/** Reports a text that this field never has. */
function checkPossible(placed: Placed<'text'>, field: CheckedField, isGlob: boolean): void {
  const { value, context } = placed;
  const text = value.value;
  const warn = (message: string, help: string): undefined => context.warning('odd-pattern', value, message, help);
  const wanted = isGlob ? globsOf(placed) : [text];
  if (field.values && !wanted.every((glob) => field.values?.some((it) => matchWildcard(glob, it)))) {
    const help = didYouMean(text, field.values) ?? `It is one of ${field.values.map((it) => `\`${it}\``).join(', ')}.`;
    context.error('impossible-value', value, `\`${field.name}\` is never \`${text}\``, help);
  } else if (field.name === 'command') checkShellSyntax(placed);
  else if (field.name === 'domain' && /\/|:\d/.test(text))
    warn('A domain has no scheme, port or path', 'Test `url` for those.');
  else if (['program', 'path.name', 'path.stem'].includes(field.name) && text.includes('/')) {
    warn(`\`${field.name}\` has no folder in it`, 'Leave the folder out.');
  } else if (field.name === 'program' && text.includes(' ')) warn('`program` is one word', `Write \`runs "${text}"\`.`);
  else if (!isGlob && field.type === 'path' && !field.list && !text.startsWith('/')) {
    warn(`\`${field.name}\` is absolute, so it never equals this`, `Write \`${field.name} is "${text}"\`.`);
  } else if (!isGlob && /\/\*|^\*\./.test(text))
    warn('`==` compares exactly, so `*` is no wildcard here', 'For a glob, use `is`.');
}

function scalarsOf(members: Placed<'text' | 'number' | 'boolean'>[], field: CheckedField): Scalar[] {
  return members.flatMap(({ value, context }) => {
    const isTyped = field.type === 'number' || field.type === 'boolean';
    if (isTyped ? value.kind === field.type : value.kind !== 'boolean' || field.type === 'raw' || field.keyed) {
      return field.name === 'domain' ? String(value.value).toLowerCase() : value.value;
    }
    const kind = { number: 'a number', boolean: '`true` or `false`' }[field.type as string] ?? 'text';
    return context.error('wrong-kind', value, `\`${field.name}\` is ${kind}, so it never equals this`) ?? [];
  });
}

function equals(node: Compare, field: CheckedField, context: Context, isGlob: boolean): Condition {
  const members = membersOf(node.value, context, node.operator, ['text', 'number', 'boolean'], {
    regex: 'For a regex, use `~`.',
  });
  const texts = ofKind(members, 'text');
  for (const text of texts) checkPossible(text, field, isGlob);
  const { name, type } = field;
  if (!isGlob || type === 'number' || type === 'boolean')
    return anyOf([{ op: '==', field: name, any: scalarsOf(members, field) }]);
  const globs = texts.flatMap(type === 'path' ? pathPatternsOf : globsOf);
  const op = type === 'path' ? 'path' : type === 'relative path' ? 'segments' : 'glob';
  const tidy = (glob: string): string =>
    name === 'domain' ? glob.toLowerCase() : op === 'segments' ? glob.replace(/^\.\//, '') : glob;
  return anyOf([
    { op, field: name, any: globs.map(tidy) },
    {
      op: '==',
      field: name,
      any: scalarsOf(
        members.filter(({ value }) => value.kind !== 'text'),
        field,
      ),
    },
  ]);
}

export function comparisonOf(node: Compare, context: Context): Condition {
  const field = checkField(node.field, context);
  if (!field) return BROKEN;
  const { operator } = node;
  switch (operator) {
    case '~':
      return search(node, field, context);
    case 'is':
    case '==':
      return equals(node, field, context, operator === 'is');
    case 'is not':
    case '!=':
      if (operator === '!=' && field.list) {
        const help = `For "no member is", write \`not ${field.name} == …\`.`;
        context.error('list-inequality', node, `\`${field.name}\` is a list, so \`!=\` could mean two things`, help);
      }
      return { op: 'not', of: equals(node, field, context, operator === 'is not') };
    default: {
      if (
        field.type !== 'number' &&
        field.type !== 'raw' &&
        !field.keyed &&
        field.name !== 'args' &&
        field.name !== 'output'
      ) {
        context.error('wrong-kind', node.field, `\`${operator}\` compares numbers, and \`${field.name}\` is not one`);
      }
      const numbers = membersOf(node.value, context, operator, ['number']);
      return { op: operator, field: field.name, any: numbers.map(({ value }) => value.value) };
    }
  }
}
