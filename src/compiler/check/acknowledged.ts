import type * as ast from '../ast.ts';
import type { Diagnostic } from '../diagnostic.ts';
import type { Unit } from '../files.ts';
import { didYouMean } from '../suggest.ts';
import { isWarningName, WARNINGS } from '../warnings.ts';

export function checkAcknowledged({ file, report }: Unit): void {
  for (const { text, span } of file.statements.flatMap(({ acknowledged = [] }) => acknowledged)) {
    if (isWarningName(text)) continue;
    const help = didYouMean(text, Object.keys(WARNINGS)) ?? 'Each warning shows its name. An error has to be mended.';
    report.error('unknown-warning', span, `There is no warning \`${text}\``, help);
  }
}

const statementAt = (statements: ast.Statement[], offset: number): ast.Statement | undefined =>
  statements.find(({ span }) => span.start <= offset && offset < span.end);

/**
 * Leaves out the warnings that are acknowledged, by the statement that they point into or by the one whose check raised
 * them. Those differ when a rule uses a `$name`.
 */
export function unacknowledged(
  diagnostics: Diagnostic[],
  units: Unit[],
  raisedBy: Map<Diagnostic, ast.Statement>,
): Diagnostic[] {
  const statements = new Map(units.map(({ source, file }) => [source, file.statements]));
  return diagnostics.flatMap((diagnostic) => {
    const { severity, code, source, span } = diagnostic;
    if (severity === 'error' || !isWarningName(code)) return diagnostic;
    const around = statementAt(statements.get(source) ?? [], span.start);
    if ([around, raisedBy.get(diagnostic)].some((it) => it?.acknowledged?.some(({ text }) => text === code))) return [];
    return around && around.kind !== 'option' ? { ...diagnostic, acknowledgeable: true } : diagnostic;
  });
}
