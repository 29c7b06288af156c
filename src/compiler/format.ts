import { Comment } from '../../grammar/tokens.ts';
import { type Diagnostic, Reporter, type Source } from './diagnostic.ts';
import { Arranger } from './format/arrange.ts';
import { type Between, collectComments, END_OF_FILE } from './format/comments.ts';
import { INDENT, print } from './format/printer.ts';
import { type Reading, read } from './syntax/read.ts';
import { isA, required, spanOf } from './syntax/tree.ts';

/** Adds what lies between two statements to the lines so far. */
function addComments(lines: string[], { trailing, ownLine }: Between): void {
  if (trailing) lines.push(`${lines.pop()} ${trailing}`);
  // Indented comments right under a statement are part of it, such as a clause that is turned off.
  let attached = lines.length > 0;
  for (const { text, indented, afterBlank } of ownLine) {
    attached &&= indented && !afterBlank;
    if (afterBlank && lines.length > 0) lines.push('');
    lines.push(attached ? INDENT + text : text);
  }
}

function layOut({ tokens, trees }: Reading): string {
  const comments = collectComments(tokens);
  const arranger = new Arranger(comments);
  const lines: string[] = [];
  for (const tree of trees) {
    const above = required(comments.get(spanOf(tree).start));
    addComments(lines, above);
    if (above.afterBlank && lines.length > 0) lines.push('');
    lines.push(print(arranger.phrase(tree)));
  }
  addComments(lines, required(comments.get(END_OF_FILE)));
  return lines.map((line) => `${line}\n`).join('');
}

function contentOf({ file, tokens, diagnostics }: Reading): string {
  const comments = tokens.filter((token) => isA(token, Comment)).map(({ image }) => image.trimEnd());
  const withoutSpans = (key: string, value: unknown) => (key === 'span' || key === 'verbSpan' ? undefined : value);
  return JSON.stringify([file, comments, diagnostics.length], withoutSpans);
}

/** The file in the one style, or why it must be left alone. */
export function format(source: Source): { text: string } | { diagnostics: Diagnostic[] } {
  const reading = read(source);
  // A warning counts too: it is about the encoding, and writing the file back would lose characters for good.
  if (reading.diagnostics.length > 0) return { diagnostics: reading.diagnostics };

  const byteOrderMark = source.text.startsWith('\uFEFF') ? '\uFEFF' : '';
  const lineEnding = /\r\n?|\n/.exec(source.text)?.[0] ?? '\n';
  const text = byteOrderMark + layOut(reading).replaceAll('\n', lineEnding);
  if (contentOf(read({ name: source.name, text })) === contentOf(reading)) return { text };

  const report = new Reporter(source, []);
  const message = 'Formatting would change what this file means, so it was left as it is';
  report.error(
    'format-changes-meaning',
    { start: 0, end: 0 },
    message,
    'This is a bug in hookrules. Please report it.',
  );
  return { diagnostics: report.diagnostics };
}
