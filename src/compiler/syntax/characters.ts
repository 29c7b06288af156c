import type { IToken } from 'chevrotain';
import type { Extent } from '../../../grammar/literals.ts';
import {
  Block,
  Command,
  ForeignComment,
  ForeignSpace,
  ForeignText,
  Invisible,
  Regex,
} from '../../../grammar/tokens.ts';
import type { Reporter, Span } from '../diagnostic.ts';
import { quote, spanOf } from './tree.ts';

const SAVE_AS_UTF8 = 'Save the file as UTF-8.';

export const codePointOf = (text: string): string =>
  `U+${(text.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;

export function isUnclosed(token: IToken): boolean {
  const extent: Extent | undefined = token.payload;
  return extent?.closed === false;
}

/** Whether the file is worth reading. Decoded as UTF-8, UTF-16 has NULs, and its byte order mark is two U+FFFD. */
export function checkEncoding(report: Reporter): boolean {
  const { text } = report.source;
  const start = /^(?:\uFFFD{2}|\uFFFE|ÿþ|þÿ)/.test(text) ? 0 : text.indexOf('\0');
  if (start >= 0) {
    const message = 'This file is not UTF-8 text: it looks like UTF-16 or binary data';
    report.error('not-utf8', { start, end: start + 1 }, message, SAVE_AS_UTF8);
    return false;
  }
  const lost = text.indexOf('\uFFFD');
  if (lost >= 0) {
    const message = 'A character here was lost, most likely because the file is not UTF-8';
    report.warning('not-utf8', { start: lost, end: lost + 1 }, message, SAVE_AS_UTF8);
  }
  return true;
}

function reportSmartQuote(character: string, span: Span, report: Reporter): void {
  const help = 'Word processors and chat apps swap these in. Put a plain `"` at both ends of the text.';
  report.error('smart-quote', span, `${quote(character)} is a smart quote, which cannot open or close text`, help);
}

function reportUnclosed(token: IToken, report: Reporter): void {
  const start = token.startOffset;
  const span = { start, end: start + token.image.search(/[\r\n]|$/) };
  const smartQuote = token.image.search(/[“”]/);
  if (token.tokenType === Block) {
    report.error('unclosed-text', span, 'This block of text is never closed', 'End it with `"""`.');
  } else if (token.tokenType === Command) {
    const help = 'End it with a backtick. If a line inside it reads like a new statement, indent that line.';
    report.error('unclosed-command', span, 'This command is never closed', help);
  } else if (token.tokenType === Regex) {
    const help = /\[[^\]]*$/.test(token.image.slice(-200))
      ? 'A `[` in it is still open. Close that with `]`, or write `\\[` for the bracket itself.'
      : 'End it with `/` on the same line. If this is a path, put it in double quotes.';
    report.error('unclosed-regex', span, 'This regex is never closed', help);
  } else if (smartQuote >= 0) {
    reportSmartQuote(
      token.image.charAt(smartQuote),
      { start: start + smartQuote, end: start + smartQuote + 1 },
      report,
    );
  } else {
    const help = token.image.endsWith('\\"')
      ? '`\\"` is a quote inside the text. To end with a backslash, write `\\\\"`.'
      : 'End it with `"` on the same line. For several lines, put `"""` at both ends.';
    report.error('unclosed-text', span, 'This text is never closed', help);
  }
}

/** Reports a token that is wrong wherever it stands. */
export function checkCharacters(token: IToken, report: Reporter): void {
  const { image, tokenType } = token;
  const span = spanOf(token);
  if (isUnclosed(token)) reportUnclosed(token, report);
  else if (tokenType === ForeignComment) {
    const opening = { start: span.start, end: span.start + 2 };
    report.error(
      'foreign-comment',
      opening,
      `${quote(image.slice(0, 2))} does not start a comment`,
      'Comments start with `#`.',
    );
  } else if (tokenType === ForeignSpace) {
    const kind = /^[\u00A0\u2007\u202F]/.test(image) ? 'a non-breaking space' : 'an unusual space';
    report.error(
      'unusual-space',
      span,
      `This is ${kind} (${codePointOf(image)})`,
      'Replace it with an ordinary space.',
    );
  } else if (tokenType === Invisible) {
    report.error(
      'invisible-character',
      span,
      `There is an invisible character here (${codePointOf(image)})`,
      'Delete it.',
    );
  } else if (tokenType === ForeignText && image.startsWith("'")) {
    report.error('single-quotes', span, 'Text goes in double quotes, not single quotes', 'Put `"` at both ends.');
  } else if (tokenType === ForeignText) reportSmartQuote(image.charAt(0), span, report);
}
