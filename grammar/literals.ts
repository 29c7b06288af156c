// Where each literal ends. These are loops because a regex would run out of stack on a long one.

/** The inside of a character class: what names are made of, in any language. */
export const NAME_CHARACTERS = String.raw`\p{L}\p{M}\p{N}_\-`;

/** A dotted name with indexes, such as `input.edits[0].dry-run`. */
export const FIELD = String.raw`[\p{L}_][${NAME_CHARACTERS}]*(?:\.[${NAME_CHARACTERS}]+|\[\d+\])*`;

const FLAG = String.raw`flag[ \t]*\\?"(?<argument>[^\s"\\{}\x60]+)\\?"`;
const PLACEHOLDER = new RegExp(String.raw`\{\{(?<padding>[ \t]*)(?<field>${FLAG}|${FIELD})[ \t]*\}\}`, 'uy');

const VERB = '(?:deny|ask|defer|allow|warn|before|after|on)';
// Narrow, so that shell lines such as `export A=1` and `let i++` do not count.
const STATEMENT = new RegExp(
  String.raw`(?:[^\s:]+:[ \t]*|expect[ \t]+)?${VERB}[ \t]+(?:[A-Z*]|mcp__)|(?:export[ \t]+)?let[ \t]+\$[^\s=]+[ \t]+=|use[ \t]+"|expect[ \t]+pass[ \t]|(?:except|disable)[ \t]+\S+[ \t]+(?:when|reason)[ \t]`,
  'y',
);

export interface Extent {
  end: number;
  closed: boolean;
}

export function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}

export const placeholderAt = (text: string, offset: number): RegExpExecArray | null =>
  text[offset] === '{' ? matchAt(PLACEHOLDER, text, offset) : null;

const isLineBreak = (character: string | undefined): boolean => character === '\n' || character === '\r';

const statementFollows = (text: string, offset: number): boolean =>
  isLineBreak(text[offset]) && matchAt(STATEMENT, text, offset + 1) !== null;

/** Steps over an escape, a placeholder (whose quotes need no escaping) or one character. */
function stepInText(text: string, offset: number): number {
  if (text[offset] === '\\' && !isLineBreak(text[offset + 1])) return Math.min(offset + 2, text.length);
  return offset + (placeholderAt(text, offset)?.[0].length ?? 1);
}

export function scanText(text: string, start: number): Extent {
  let at = start + 1;
  for (; at < text.length && !isLineBreak(text[at]); at = stepInText(text, at)) {
    if (text[at] === '"') return { end: at + 1, closed: true };
  }
  return { end: at, closed: false };
}

export function scanBlock(text: string, start: number): Extent {
  let nextStatement: number | undefined;
  for (let at = start + 3; at < text.length; at = stepInText(text, at)) {
    // In a longer run of quotes, the last three close the block.
    if (text.startsWith('"""', at) && text[at + 3] !== '"') return { end: at + 3, closed: true };
    if (nextStatement === undefined && statementFollows(text, at)) nextStatement = at;
  }
  return { end: nextStatement ?? text.length, closed: false };
}

/** Gives up at a line that starts a statement, so that a lost backtick cannot turn the rules below into shell text. */
export function scanCommand(text: string, start: number): Extent {
  let at = start + 1;
  for (; at < text.length && !statementFollows(text, at); at += text.startsWith('\\`', at) ? 2 : 1) {
    if (text[at] === '`') return { end: at + 1, closed: true };
  }
  return { end: at, closed: false };
}

/** The offset of the slash that closes a regex, or else of the end of its line. */
export function closingSlash(text: string, start: number): number {
  let inClass = false;
  let at = start + 1;
  for (; at < text.length && !isLineBreak(text[at]); at++) {
    const character = text[at];
    if (character === '\\' && !isLineBreak(text[at + 1])) at++;
    else if (character === '[' || character === ']') inClass = character === '[';
    else if (character === '/' && !inClass) break;
  }
  return Math.min(at, text.length);
}

export function scanRegex(text: string, start: number): Extent {
  const end = closingSlash(text, start);
  // Wider than the valid flags, so that `/etc/passwd` is one mistake.
  const ending = matchAt(/\/[\w./*-]*/y, text, end)?.[0] ?? '';
  return { end: end + ending.length, closed: ending !== '' };
}
