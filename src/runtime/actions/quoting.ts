import type { Scope } from '../judge/scope.ts';
import { shellQuoted } from '../values/quote.ts';

const powerShellQuoted = (text: string): string =>
  /^[\w./:=+-]+$/.test(text) ? text : `'${text.replace(/['\u2018-\u201b]/g, '$&$&')}'`;

/** A text as one word of the call's own shell. */
export function quotedFor({ event }: Scope, text: string): string {
  const use = event.call?.use;
  return use?.kind === 'shell' && use.dialect === 'powershell' ? powerShellQuoted(text) : shellQuoted(text);
}
