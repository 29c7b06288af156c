import type { WarningName } from './warnings.ts';

/** Offsets into `Source.text`, in UTF-16 units; `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

export interface Source {
  /** As shown to the user: `rules/main.rules`, `std/git`. */
  name: string;
  text: string;
}

export interface Diagnostic {
  severity: 'error' | 'warning';
  /** A stable kebab-case id, such as `unknown-field`. */
  code: string;
  /** One line in the user's terms, with their text in backticks. */
  message: string;
  /** The fix. */
  help?: string;
  /** Whether `acknowledge` on its statement would silence it. */
  acknowledgeable?: true;
  source: Source;
  span: Span;
}

export const hasErrors = (diagnostics: readonly Diagnostic[]): boolean =>
  diagnostics.some(({ severity }) => severity === 'error');

const lineStarts = new WeakMap<Source, number[]>();

/** The 1-based line and column of an offset. */
export function positionOf(source: Source, offset: number): { line: number; column: number } {
  let starts = lineStarts.get(source);
  if (!starts) {
    starts = [0, ...Array.from(source.text.matchAll(/\r\n?|\n/g), (match) => match.index + match[0].length)];
    lineStarts.set(source, starts);
  }
  let [index, beyond] = [0, starts.length];
  while (beyond - index > 1) {
    const middle = (index + beyond) >> 1;
    if ((starts[middle] as number) <= offset) index = middle;
    else beyond = middle;
  }
  return { line: index + 1, column: offset - (starts[index] ?? 0) + 1 };
}

/** Collects the diagnostics of one file. */
export class Reporter {
  constructor(
    readonly source: Source,
    readonly diagnostics: Diagnostic[],
  ) {}

  error(code: string, span: Span, message: string, help?: string): undefined {
    this.diagnostics.push({ severity: 'error', code, message, help, source: this.source, span });
  }

  warning(code: WarningName | 'not-utf8', span: Span, message: string, help?: string): undefined {
    this.diagnostics.push({ severity: 'warning', code, message, help, source: this.source, span });
  }
}
