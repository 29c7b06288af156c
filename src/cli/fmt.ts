import { findProject, loadFile } from '../build/sources.ts';
import { writeAll } from '../build/write.ts';
import type { Diagnostic } from '../compiler/diagnostic.ts';
import { format } from '../compiler/format.ts';
import { shownPath } from '../project/paths.ts';
import { reportErrors } from './compiled.ts';
import { counted, type ExitCode, print, printJson } from './output.ts';

export async function fmt(paths: string[], { check, json }: { check?: boolean; json?: boolean }): Promise<ExitCode> {
  const { root, entries } = findProject(process.cwd(), paths);
  const changed: { path: string; text: string }[] = [];
  const diagnostics: Diagnostic[] = [];
  for (const path of entries) {
    const { source } = loadFile(path, shownPath(root, path), false);
    const result = format(source);
    if ('diagnostics' in result)
      diagnostics.push(...result.diagnostics.map((it) => ({ ...it, severity: 'error' as const })));
    else if (result.text !== source.text) changed.push({ path, text: result.text });
  }
  if (reportErrors({ diagnostics }, json, 'No file was changed.')) return 1;
  if (!check) writeAll(changed, root);
  const files = changed.map(({ path }) => shownPath(root, path));
  const ok = !check || files.length === 0;
  if (json) printJson({ ok, files });
  else if (files.length === 0) print(`${counted(entries.length, 'file')} already formatted.`);
  else print(...files.map((file) => `${check ? 'Not formatted:' : 'Formatted'} ${file}`));
  return ok ? 0 : 1;
}
