import { hostNotes } from '../compiler/compile.ts';
import { reportOf } from '../compiler/report.ts';
import { checkRules, groupNotes, guestNotesOf, reportErrors, ruleAt } from './compiled.ts';
import { counted, type ExitCode, print, printDiagnostics, printJson } from './output.ts';

export async function check(
  paths: string[],
  { strict, json }: { strict?: boolean; json?: boolean },
): Promise<ExitCode> {
  const checked = await checkRules(paths, strict);
  if (reportErrors(checked, json)) return 1;
  const { compilation, diagnostics } = checked;
  const notes = hostNotes(compilation);
  if (json) {
    const rules = compilation.rules.map(({ rule: { name, verb }, place }) => ({ name, verb, place }));
    printJson({
      ok: true,
      diagnostics: diagnostics.map(reportOf),
      rules,
      examples: compilation.examples.length,
      notes,
      guestNotes: guestNotesOf(compilation),
    });
    return 0;
  }
  printDiagnostics(diagnostics);
  for (const group of groupNotes([...notes, ...guestNotesOf(compilation)])) {
    print(group.heading, ...group.notes.map(({ rule, place }) => `  ${ruleAt(rule, place)}`));
  }
  print(
    `${counted(compilation.rules.length, 'rule')}, ${counted(compilation.examples.length, 'example')}: no errors, ${counted(diagnostics.length, 'warning')}.`,
  );
  return 0;
}
