import type { IToken } from 'chevrotain';
import { Comment, Newline, Separator, Space } from '../../../grammar/tokens.ts';
import { isA } from '../syntax/tree.ts';

export interface OwnLineComment {
  text: string;
  indented: boolean;
  afterBlank: boolean;
}

/** What lies between two tokens of code. */
export interface Between {
  /** A comment on the line of the earlier token. */
  trailing?: string;
  ownLine: OwnLineComment[];
  /** Whether a blank line comes right before the later token. */
  afterBlank: boolean;
}

export const END_OF_FILE = Infinity;

export const hasComments = (between: Between | undefined): boolean =>
  between !== undefined && (between.trailing !== undefined || between.ownLine.length > 0);

/** By the offset of the later token. Commas are skipped, because the formatter writes its own right after each member. */
export function collectComments(tokens: IToken[]): Map<number, Between> {
  const found = new Map<number, Between>();
  let between: Between = { ownLine: [], afterBlank: false };
  let line: 'empty' | 'indented' | 'filled' = 'empty';
  for (const token of tokens) {
    if (isA(token, Newline)) {
      between.afterBlank ||= line !== 'filled';
      line = 'empty';
    } else if (isA(token, Space)) {
      if (line === 'empty') line = 'indented';
    } else {
      if (isA(token, Comment)) {
        const text = token.image.trimEnd();
        if (line === 'filled' && !hasComments(between)) between.trailing = text;
        else between.ownLine.push({ text, indented: line === 'indented', afterBlank: between.afterBlank });
        between.afterBlank = false;
      } else if (!isA(token, Separator)) {
        found.set(token.startOffset, between);
        between = { ownLine: [], afterBlank: false };
      }
      line = 'filled';
    }
  }
  return found.set(END_OF_FILE, between);
}
