import { type CstElement, type CstNode, type IToken, type TokenType, tokenMatcher } from 'chevrotain';
import type { Span } from '../diagnostic.ts';

export const isToken = (element: CstElement): element is IToken => 'image' in element;

export const isA = (token: IToken | undefined, type: TokenType): boolean =>
  token !== undefined && tokenMatcher(token, type);

/** Whether a token is one of these keywords or punctuation marks. */
export const isSpelt = (token: IToken | undefined, ...spellings: string[]): boolean =>
  token !== undefined && spellings.includes(token.tokenType.LABEL ?? '');

export function spanOf(element: CstElement): Span {
  if (isToken(element)) return { start: element.startOffset, end: element.startOffset + element.image.length };
  const { startOffset, endOffset } = required(element.location);
  return { start: startOffset, end: required(endOffset) + 1 };
}

/** For a part that the grammar guarantees. */
export function required<T>(part: T | undefined): T {
  if (part === undefined) throw new Error('The syntax tree does not follow the grammar');
  return part;
}

export const tokensOf = (node: CstNode, key: string): IToken[] => (node.children[key] ?? []).filter(isToken);

export const nodesOf = (node: CstNode, key: string): CstNode[] =>
  (node.children[key] ?? []).filter((element): element is CstNode => !isToken(element));

export const tokenOf = (node: CstNode, key: string): IToken | undefined => tokensOf(node, key)[0];

export const nodeOf = (node: CstNode, key: string): CstNode | undefined => nodesOf(node, key)[0];

export const child = (node: CstNode, key: string): CstNode => required(nodeOf(node, key));

/** A node's children in source order. */
export const elementsOf = (node: CstNode): CstElement[] =>
  Object.values(node.children)
    .flat()
    .sort((a, b) => spanOf(a).start - spanOf(b).start);

/** Narrows a token to the spellings that the grammar allows in its place. */
export const spellingOf = <T extends string>(token: IToken | undefined, spellings: readonly T[]): T =>
  required(spellings.find((spelling) => isSpelt(token, spelling)));

/** The user's text for a message: in backticks, on one line, and short. */
export function quote(text: string): string {
  const shown = /^[^\r\n]{0,40}/u.exec(text)?.[0] ?? '';
  return `\`${shown}${shown.length < text.length ? '…' : ''}\``;
}
