import { compileProject, findProject, type Project, unusedFiles } from '../build/sources.ts';
import type { Compilation, HostNote } from '../compiler/compile.ts';
import { type Diagnostic, hasErrors } from '../compiler/diagnostic.ts';
import { reportOf } from '../compiler/report.ts';
import { failuresOf, runExamples } from '../examples/examples.ts';
import { hosts } from '../hosts/index.ts';
import type { HostName } from '../model/policy.ts';
import { counted, printDiagnostics, printError, printJson } from './output.ts';

export interface Compiled extends Project {
  compilation: Compilation;
  diagnostics: Diagnostic[];
}

export function compileRules(paths: string[]): Compiled {
  const project = findProject(process.cwd(), paths);
  const compilation = compileProject(project);
  for (const file of paths.length === 0 ? unusedFiles(project.root, compilation) : [])
    printError(`note: ${file} is not in force. Only rules/*.rules and the files that they \`use\` are.`);
  return { ...project, compilation, diagnostics: compilation.diagnostics };
}

/** Compiles, then runs the examples. With `strict`, warnings are errors. */
export async function checkRules(paths: string[], strict = false): Promise<Compiled> {
  const compiled = compileRules(paths);
  const failures = hasErrors(compiled.diagnostics) ? [] : failuresOf(await runExamples(compiled.compilation));
  const diagnostics = [...compiled.diagnostics, ...failures];
  return { ...compiled, diagnostics: strict ? diagnostics.map((it) => ({ ...it, severity: 'error' })) : diagnostics };
}

/** Reports the diagnostics if there is an error among them, and says whether there was. */
export function reportErrors(
  { diagnostics }: Pick<Compiled, 'diagnostics'>,
  json: boolean | undefined,
  upshot = '',
): boolean {
  if (!hasErrors(diagnostics)) return false;
  if (json) printJson({ ok: false, diagnostics: diagnostics.map(reportOf) });
  else {
    printDiagnostics(diagnostics);
    printError(
      `${counted(diagnostics.filter(({ severity }) => severity === 'error').length, 'error')}.${upshot && ` ${upshot}`}`,
    );
  }
  return true;
}

const LEVELS = { substituted: 'stricter substitute', partial: 'partly enforced', unavailable: 'not available' };

/** Host notes with the rules that each is about. */
export function groupNotes(notes: HostNote[]): { heading: string; notes: HostNote[] }[] {
  const groups = new Map<string, HostNote[]>();
  for (const note of notes) {
    const heading = `${hosts[note.host].title}, ${LEVELS[note.level]}: ${note.text}`;
    groups.set(heading, groups.get(heading) ?? []);
    groups.get(heading)?.push(note);
  }
  return [...groups].map(([heading, members]) => ({ heading, notes: members }));
}

/** A rule by its name, if it has one, and its place. */
export const ruleAt = (name: string, place: string): string => (name === place ? place : `${name} (${place})`);

export const titlesOf = (names: HostName[]): string => names.map((name) => hosts[name].title).join(' and ');
