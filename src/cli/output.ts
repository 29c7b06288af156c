import { type Diagnostic, positionOf } from '../compiler/diagnostic.ts';
import { printable } from '../compiler/printable.ts';
import { render } from '../compiler/render.ts';
import { Problem } from '../project/problem.ts';

/** 0 is fine, 1 means that the rules or the check failed, 2 is wrong usage. */
export type ExitCode = 0 | 1 | 2;

export class UsageError extends Problem {}

/** Prints lines, in which users' text cannot drive the terminal. */
export const print = (...lines: string[]): void => void process.stdout.write(`${printable(lines.join('\n'))}\n`);

export const printError = (...lines: string[]): void => void process.stderr.write(`${printable(lines.join('\n'))}\n`);

export const printJson = (report: unknown): void => print(JSON.stringify(report, null, 2));

export function printDiagnostics(diagnostics: Diagnostic[]): void {
  const colour = process.stderr.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
  for (const diagnostic of diagnostics) process.stderr.write(`${render(diagnostic, { colour })}\n\n`);
}

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** A command on one line, short enough to read. */
export function oneLine(text: string, width = 160): string {
  const flat = text.replace(/\r?\n/g, '\\n');
  return flat.length > width ? `${flat.slice(0, width - 1)}…` : flat;
}

export const placeOfDiagnostic = ({ source, span }: Pick<Diagnostic, 'source' | 'span'>): string =>
  `${source.name}:${positionOf(source, span.start).line}`;

/** Reports a fault in the user's files or on their disk. Anything else is ours, and is thrown on. */
export function reportProblem(error: unknown, json: boolean | undefined): ExitCode {
  const isSystem = error instanceof Error && 'syscall' in error;
  if (!(error instanceof Problem) && !isSystem) throw error;
  const { message, help } = error as Problem;
  if (json) printJson({ ok: false, error: message, help });
  else printError(`error: ${message}`, ...(help ? [`  help: ${help}`] : []));
  return error instanceof UsageError ? 2 : 1;
}
