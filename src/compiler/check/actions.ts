import { abilitiesOf } from '../../hosts/index.ts';
import type { Action, Rule, Setting, Template } from '../../model/policy.ts';
import type * as ast from '../ast.ts';
import { commandOf } from './commands.ts';
import type { Context } from './context.ts';
import { templateOf } from './fields.ts';
import { checkShellSyntax, patternText, wordsOf } from './patterns.ts';
import { isList, membersOf, type Placed, single } from './values.ts';

type Head = Pick<Rule, 'verb' | 'acts' | 'tools' | 'events'>;

export const DEFAULT_MASK = '[redacted]';

function checkSay(node: ast.Action, { events = [] }: Head, context: Context): void {
  const deaf = events.find((event) => !abilitiesOf(event).some((ability) => ability.context));
  if (!deaf) return;
  const help = abilitiesOf(deaf).some(({ loops }) => loops)
    ? `Use \`notify\` to tell the person, or \`deny ${deaf}\` to send the agent back with a reason.`
    : 'Use `notify` to tell the person.';
  context.error('wrong-action', node, `\`say\` cannot reach the model at \`${deaf}\``, help);
}

function checkPlace(node: ast.Action, head: Head, context: Context): void {
  const { kind } = node;
  if (kind === 'say') checkSay(node, head, context);
  if ((kind === 'replace' || kind === 'set') && head.verb !== 'before') {
    context.error('wrong-action', node, `\`${kind}\` changes a call before it runs`, 'Start the rule with `before`.');
  } else if (kind === 'redact' && head.verb !== 'after') {
    context.error('wrong-action', node, '`redact` masks what a call returned', 'Start the rule with `after`.');
  } else if (kind === 'replace' && (head.tools || head.acts?.some((act) => act !== 'Bash'))) {
    context.error(
      'wrong-action',
      node,
      "`replace` rewrites a command's words, so it is for `Bash` alone",
      'For other tools, use `set input.name = …`.',
    );
  } else if (kind === 'set' && head.acts && head.acts.some((act) => act !== 'Bash')) {
    const help = 'Name the tool itself, in quotes if need be: `before "Read" set input.limit = 200`.';
    context.warning(
      'many-tools',
      node,
      'This subject covers several tools, shell commands too, and their arguments differ',
      help,
    );
  }
}

/** A replacement's words. A value stays within its word, whatever it holds. */
function replacementOf(placed: Placed<'text'>): Template[] {
  const template = templateOf(placed);
  const outline = template.map((part, index) => (typeof part === 'string' ? part : `\uFDD1${index}\uFDD1`)).join('');
  return wordsOf(outline).map((word) =>
    word.split('\uFDD1').flatMap((piece, index) => (index % 2 === 1 ? (template[Number(piece)] ?? []) : piece || [])),
  );
}

function settingOf(node: ast.Value, context: Context): Setting | undefined {
  const members = membersOf(node, context, 'set', ['text', 'number', 'boolean']).map((placed) =>
    placed.value.kind === 'text' ? { text: templateOf(placed as Placed<'text'>) } : placed.value.value,
  );
  return isList(node, context) ? members : members[0];
}

/** Text in which nothing is filled in. */
export function fixedText(node: ast.Value, context: Context, user: string): string | undefined {
  const placed = single(node, context, user, ['text']);
  const field = placed?.value.parts.find((part) => typeof part !== 'string');
  if (placed && field)
    return placed.context.error(
      'no-placeholders',
      field,
      `Values are not filled in after \`${user}\``,
      'Write the text itself.',
    );
  return placed?.value.value;
}

export function actionOf(node: ast.Action, head: Head, context: Context): Action | undefined {
  checkPlace(node, head, context);
  switch (node.kind) {
    case 'say':
    case 'notify': {
      const placed = single(node.value, context, node.kind, ['text', 'command']);
      if (placed?.value.kind === 'command') return { do: node.kind, ...commandOf(placed as Placed<'command'>) };
      return placed && { do: node.kind, text: templateOf(placed) };
    }
    case 'run': {
      const placed = single(node.value, context, 'run', ['command'], { text: 'Put backticks in place of the quotes.' });
      return placed && { do: 'run', ...commandOf(placed) };
    }
    case 'log': {
      const file = fixedText(node.value, context, 'log');
      if (file !== undefined && /(^|\/)\s*$/.test(file))
        return context.error('bad-pattern', node.value, '`log` needs the name of a file');
      return file === undefined ? undefined : { do: 'log', file };
    }
    case 'replace': {
      const [from, to] = [single(node.from, context, 'replace', ['text']), single(node.to, context, 'with', ['text'])];
      if (!from || !to) return undefined;
      checkShellSyntax(from);
      if (/(^|\s)(&&|\|\|?|;|\d?[<>]+\S*)(\s|$)/.test(to.value.value)) {
        to.context.warning(
          'odd-pattern',
          to.value,
          'A replacement is words, so its shell syntax would be quoted',
          'To rewrite the whole call, use `set input.command`.',
        );
      }
      const words = wordsOf(patternText(from));
      if (words.length === 0) return from.context.error('bad-pattern', from.value, 'This pattern is empty');
      return { do: 'replace', words, with: replacementOf(to) };
    }
    case 'set': {
      const value = settingOf(node.value, context);
      const { name } = node.field;
      if (!name.startsWith('input.')) {
        return context.error(
          'wrong-action',
          node.field,
          "`set` changes one of the tool's arguments",
          /^\w+$/.test(name) && !['input', 'flag'].includes(name)
            ? `Write \`set input.${name} = …\`.`
            : 'They are under `input`, as in `set input.timeout = 60000`. For words of a command, use `replace`.',
        );
      }
      return value === undefined ? undefined : { do: 'set', field: name, value };
    }
    case 'redact': {
      const regexes = membersOf(node.pattern, context, 'redact', ['regex'], {
        text: 'Write it between slashes: `/…/`.',
      });
      if (node.pattern.kind === 'list' && node.pattern.members.length === 0)
        context.error('bad-pattern', node.pattern, 'This list is empty, so nothing would be masked');
      const mask = node.mask ? fixedText(node.mask, context, 'with') : DEFAULT_MASK;
      return {
        do: 'redact',
        any: regexes.map(({ value: { source, flags } }) => ({ source, flags })),
        mask: mask ?? '',
      };
    }
  }
}
