import { type Diagnostic, positionOf } from './diagnostic.ts';

/** A diagnostic as JSON reports and the library give it. Lines and columns start at 1. */
export interface DiagnosticReport extends Pick<Diagnostic, 'severity' | 'code' | 'message' | 'help'> {
  file: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

export function reportOf({ source, span, acknowledgeable: _, ...rest }: Diagnostic): DiagnosticReport {
  const end = positionOf(source, span.end);
  return { ...rest, file: source.name, ...positionOf(source, span.start), endLine: end.line, endColumn: end.column };
}
