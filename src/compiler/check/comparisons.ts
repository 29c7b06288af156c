import type { Condition, Scalar, Test } from '../../model/policy.ts';
import { matchWildcard } from '../../runtime/values/wildcard.ts';
import type * as ast from '../ast.ts';
import { didYouMean, listed, nearest } from '../suggest.ts';
import type { Context } from './context.ts';
import { type CheckedField, checkField, kindWanted } from './fields.ts';
import { checkLookAlikes } from './look-alikes.ts';
import { checkShellSyntax, checkSlips, globsOf, pathPatternsOf, patternText, type Slip } from './patterns.ts';
import { HOST_TOOLS } from './subjects.ts';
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

const EXACT_FIELDS = /^(command|program|args|url|domain|tool|agent|mode|code\.from|git\.branch|push\.target|path\b.*)$/;

function checkSpelling(members: Placed[], { name, type }: CheckedField): void {
  const usage = type === 'path' || EXACT_FIELDS.test(name) ? 'exact' : 'prose';
  for (const { value, context } of members) {
    if (value.kind === 'text') checkLookAlikes(value.value, value, context, name === 'program' ? 'command' : usage);
    // A class or an alternative lists such characters on purpose, and an escape's letter is no part of a word.
    else if (value.kind === 'regex')
      checkLookAlikes(
        value.source.replace(/\\[a-z][*+?]?|\[[^\]]*\]|(?<=[|(])[^\0-~](?=[|)])/gi, ' '),
        value,
        context,
        usage,
      );
  }
}

const REGEX_SLIP: Slip = [
  /^\^|\.[*+]|\\[sbdw]/,
  '`~` looks for this text as it is, but it reads like a regex',
  'Write a regex between slashes: `/…/`.',
];

function searchText(placed: Placed<'text'>, field: CheckedField): string {
  const { value, context } = placed;
  if (value.value.trim() === '' && (field.name === 'command' || value.value === '')) {
    context.error('bad-pattern', value, 'This pattern is empty');
  } else if (field.name === 'command') checkShellSyntax(placed);
  const globSlip: Slip = [
    /\*|^[~.]\//,
    '`~` looks for this text as it is, but it reads like a path pattern',
    `Write \`${field.name} is\` for that.`,
  ];
  if (field.name !== 'content') checkSlips(placed, field.type === 'path' ? [REGEX_SLIP, globSlip] : [REGEX_SLIP]);
  return field.name === 'domain' ? patternText(placed).toLowerCase() : patternText(placed);
}

/** Whether a regex insists on a `|` or `&&`. Escaped backslashes and character classes do not. */
const seeksShellSyntax = (source: string): boolean => /\\\||&&/.test(source.replace(/\\[^|]|\[[^\]]*\]/g, ''));

function search(node: Compare, field: CheckedField, context: Context): Condition {
  if (field.type === 'boolean') {
    context.error(
      'wrong-kind',
      node,
      `\`${field.name}\` is \`true\` or \`false\`, not text`,
      `Write \`${field.name}\` alone.`,
    );
  }
  const members = membersOf(node.value, context, '~', ['text', 'regex']);
  checkSpelling(members, field);
  const texts = ofKind(members, 'text').map((placed) => searchText(placed, field));
  const regexes = ofKind(members, 'regex').map(({ value, context: own }) => {
    if (field.name === 'command' && seeksShellSyntax(value.source)) {
      const help = 'For a pipe into an interpreter use `code.from`. The raw text of the call is `script`.';
      own.warning(
        'odd-pattern',
        value,
        'A `|` or `&&` is never part of one command, so this cannot match as meant',
        help,
      );
    }
    if (field.type === 'path' && !field.list && /^\^(\w|\\\.)/.test(value.source)) {
      const help = 'Test `path.relative` or `path.name`, or use `path is`.';
      own.warning('odd-pattern', value, `\`${field.name}\` is absolute, so it never starts like this`, help);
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

/** Hosts may add more, so another one is only suspect. */
const MODES = ['default', 'plan', 'acceptEdits', 'auto', 'dontAsk', 'bypassPermissions'];

/** Reports a text that this field never has. */
function checkPossible(placed: Placed<'text'>, field: CheckedField, isGlob: boolean): void {
  const { value, context } = placed;
  const text = value.value;
  const warn = (message: string, help: string): undefined => context.warning('odd-pattern', value, message, help);
  const wanted = isGlob ? globsOf(placed) : [text];
  const isAmong = (values: string[]): boolean => wanted.every((glob) => values.some((it) => matchWildcard(glob, it)));
  if (field.values && !isAmong(field.values)) {
    const help = didYouMean(text, field.values) ?? `It is one of ${listed(field.values)}.`;
    context.error('impossible-value', value, `\`${field.name}\` is never \`${text}\``, help);
  } else if (field.name === 'mode' && !isAmong(MODES)) {
    warn(`No host is known to have the mode \`${text}\``, didYouMean(text, MODES) ?? `The modes are ${listed(MODES)}.`);
  } else if (field.name === 'tool' && !isAmong(HOST_TOOLS) && nearest(text, HOST_TOOLS)) {
    warn(`No host is known to have the tool \`${text}\``, didYouMean(text, HOST_TOOLS) as string);
  } else if (field.name === 'command') checkShellSyntax(placed);
  else if (field.name === 'url' && /^[\w-]+(\.[\w-]+)+(\/|$)/.test(text))
    warn(
      'A URL mostly starts with its scheme, so this would miss it',
      'Test `domain`, or start with `https://` or `*`.',
    );
  else if (field.type === 'relative path' && /^~?\//.test(text))
    warn(`\`${field.name}\` starts inside the project`, 'Leave the start out, or test `path`.');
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
    const kind = kindWanted(field, value.value);
    if (!kind) return field.name === 'domain' ? String(value.value).toLowerCase() : value.value;
    return context.error('wrong-kind', value, `\`${field.name}\` is ${kind}, so it never equals this`) ?? [];
  });
}

function equals(node: Compare, field: CheckedField, context: Context, isGlob: boolean): Condition {
  const members = membersOf(node.value, context, node.operator, ['text', 'number', 'boolean'], {
    regex: 'For a regex, use `~`.',
  });
  checkSpelling(members, field);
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
