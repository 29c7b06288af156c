import type { File } from './ast.ts';
import type { Diagnostic, Source } from './diagnostic.ts';
import { read } from './syntax/read.ts';

/** Never throws on any text. Diagnostics are in source order, and a statement with a mistake is left out of `file`. */
export function parse(source: Source): { file: File; diagnostics: Diagnostic[] } {
  const { file, diagnostics } = read(source);
  return { file, diagnostics };
}
