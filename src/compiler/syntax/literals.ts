import type { IToken } from 'chevrotain';
import { closingSlash, matchAt, placeholderAt } from '../../../grammar/literals.ts';
import { Block, ForeignText } from '../../../grammar/tokens.ts';
import type { Command, Field, NumberValue, Regex, Text } from '../ast.ts';
import type { Reporter } from '../diagnostic.ts';
import { quote, spanOf } from './tree.ts';

/** One line of a literal's inside, and where it starts in the source. */
interface Line {
  text: string;
  start: number;
}

/** Reads the escape whose backslash is at `at`. */
type Unescape = (line: Line, at: number) => { value: string; length: number };

function innerLines({ image, startOffset }: IToken, delimiterLength: number): Line[] {
  const lines: Line[] = [];
  let start = startOffset + delimiterLength;
  for (const [index, text] of image
    .slice(delimiterLength, -delimiterLength)
    .split(/(\r\n?|\n)/)
    .entries()) {
    if (index % 2 === 0) lines.push({ text, start });
    start += text.length;
  }
  return lines;
}

const isBlank = ({ text }: Line): boolean => /^[ \t]*$/.test(text);

function commonIndent(lines: Line[]): number {
  const [first = '', ...others] = lines.filter((line) => !isBlank(line)).map(({ text }) => text);
  let length = first.search(/[^ \t]|$/);
  for (const text of others) {
    let shared = 0;
    while (shared < length && text[shared] === first[shared]) shared++;
    length = shared;
  }
  return length;
}

/** The lines of a `"""` block without their common indent, escapes still as written. */
export function blockLines(token: IToken): Line[] {
  const [opening, ...rest] = innerLines(token, 3);
  const closing = rest.at(-1);
  if (!opening || !closing) return opening ? [opening] : [];
  if (isBlank(closing)) rest.pop();
  const indent = commonIndent(rest);
  const body = rest.map((line) => ({ text: isBlank(line) ? '' : line.text.slice(indent), start: line.start + indent }));
  return isBlank(opening) ? body : [opening, ...body];
}

function placeholderField(match: RegExpExecArray, lineStart: number): Field {
  const { padding = '', field = '', argument } = match.groups ?? {};
  const start = lineStart + match.index + 2 + padding.length;
  const span = { start, end: start + field.length };
  return argument === undefined
    ? { kind: 'field', name: field, span }
    : { kind: 'field', name: 'flag', argument, span };
}

/** Placeholders are found before escapes are read, so an escaped brace never makes one. */
function interpolate(lines: Line[], readEscape: Unescape): Pick<Text, 'value' | 'parts'> {
  const parts: (string | Field)[] = [];
  let value = '';
  let pending = '';
  for (const [index, line] of lines.entries()) {
    if (index > 0) pending += '\n';
    for (let at = 0; at < line.text.length; ) {
      const placeholder = placeholderAt(line.text, at);
      if (placeholder) {
        if (pending) parts.push(pending);
        parts.push(placeholderField(placeholder, line.start));
        value += pending + placeholder[0].replaceAll('\\"', '"');
        pending = '';
        at += placeholder[0].length;
      } else if (line.text[at] === '\\') {
        const escaped = readEscape(line, at);
        pending += escaped.value;
        at += escaped.length;
      } else {
        const plain = matchAt(/[\s\S][^\\{]*/y, line.text, at)?.[0] ?? '';
        pending += plain;
        at += plain.length;
      }
    }
  }
  if (pending) parts.push(pending);
  return { value: value + pending, parts };
}

const ESCAPES: Record<string, string> = { '\\"': '"', '\\\\': '\\', '\\n': '\n', '\\t': '\t' };

function reportEscape(written: string, start: number, report: Reporter): void {
  const help =
    written === '\\u'
      ? '`\\u` takes four hex digits, as in `\\u00e9`. For a backslash, write `\\\\`.'
      : 'For a pattern, use a regex such as `/\\d+\\.txt/`. For a backslash, write `\\\\`. Text knows only `\\"`, `\\\\`, `\\n`, `\\t` and `\\uXXXX`.';
  const span = { start, end: start + written.length };
  report.error('bad-escape', span, `${quote(written)} is not an escape that text can hold`, help);
}

export function lowerText(token: IToken, report: Reporter): Text {
  // One message covers a text: a pasted regex is full of backslashes, and wrong quotes are reported already.
  let reported = token.tokenType === ForeignText;
  const lines = token.tokenType === Block ? blockLines(token) : innerLines(token, 1);
  const content = interpolate(lines, ({ text, start }, at) => {
    const written = matchAt(/\\(?:u[\da-fA-F]{4}|[\s\S])?/uy, text, at)?.[0] ?? '\\';
    const value = written.length === 6 ? String.fromCharCode(Number.parseInt(written.slice(2), 16)) : ESCAPES[written];
    if (value === undefined && !reported) {
      reportEscape(written, start + at, report);
      reported = true;
    }
    return { value: value ?? written, length: written.length };
  });
  return { kind: 'text', ...content, span: spanOf(token) };
}

export function lowerCommand(token: IToken): Command {
  const content = interpolate(innerLines(token, 1), ({ text }, at) =>
    text[at + 1] === '`' ? { value: '`', length: 2 } : { value: '\\', length: 1 },
  );
  return { kind: 'command', ...content, span: spanOf(token) };
}

export function lowerNumber(token: IToken, report: Reporter): NumberValue {
  const value = Number(token.image);
  if (!Number.isFinite(value)) report.error('bad-number', spanOf(token), 'This number is too large');
  return { kind: 'number', value, span: spanOf(token) };
}

function flagsHelp(flags: string): string {
  if (/^[gims]+$/.test(flags) && flags.includes('g')) return 'Remove `g`: every match counts already.';
  if (/^[dgimsuvxy]+$/.test(flags)) return 'The flags are `i`, `m` and `s`, each at most once.';
  return 'The flags are `i`, `m` and `s`. Write `\\/` for a slash inside a regex, and put a path in double quotes.';
}

function regexProblem(source: string): string | undefined {
  try {
    new RegExp(source);
    return undefined;
  } catch (error) {
    // The engine's message repeats the whole pattern before its reason.
    return String(error).split(': ').at(-1)?.toLowerCase();
  }
}

export function lowerRegex(token: IToken, report: Reporter): Regex {
  const { image } = token;
  const span = spanOf(token);
  const end = closingSlash(image, 0);
  const [source, flags] = [image.slice(1, end), image.slice(end + 1)];
  const problem = regexProblem(source);
  if (!/^[ims]*$/.test(flags) || new Set(flags).size < flags.length) {
    const message = `A regex cannot have the ${flags.length > 1 ? 'flags' : 'flag'} ${quote(flags)}`;
    report.error('bad-regex-flag', { start: span.end - flags.length, end: span.end }, message, flagsHelp(flags));
  } else if (problem) {
    const help = /^\(\?[ims]+\)/.test(source)
      ? 'Flags go after the closing slash, as in `/drop table/i`.'
      : 'Regexes follow JavaScript. To match one of `( ) [ ] { } * + ?` itself, put `\\` before it.';
    report.error('bad-regex', span, `This regex is not valid: ${problem}`, help);
  }
  return { kind: 'regex', source, flags, span };
}
