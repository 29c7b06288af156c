import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isCurrent, refuseDowngrade } from '../build/current.ts';
import { type ImportPlan, planImport, planTakeover } from '../build/import/plan.ts';
import { planInstall } from '../build/plan.ts';
import { compileProject, findProject, findRoot } from '../build/sources.ts';
import { type Output, writeAll } from '../build/write.ts';
import { failuresOf, runExamples } from '../examples/examples.ts';
import { ALL_HOSTS } from '../hosts/index.ts';
import { isUserFolder } from '../hosts/installation.ts';
import { HOSTS } from '../model/policy.ts';
import { gitTopOf } from '../project/checkout.ts';
import { ancestorsOf, displayPath, realPath } from '../project/paths.ts';
import { reportErrors } from './compiled.ts';
import { counted, type ExitCode, oneLine, print, printJson } from './output.ts';

/** The nearest folder of this repository with rules, or else with a host's settings. */
function rootOf(cwd: string): string {
  const hasSettings = (folder: string): boolean =>
    ALL_HOSTS.some((host) => !isUserFolder(host, folder) && existsSync(join(folder, host.folder, host.settingsFile)));
  const inRepository = ancestorsOf(cwd).filter((folder) => folder.startsWith(gitTopOf(cwd) ?? cwd));
  return findRoot(cwd) ?? inRepository.find(hasSettings) ?? cwd;
}

/** An address may hold a secret, so only its server is shown. */
function described({ file, event, group, handler }: ImportPlan['carried'][number]): string {
  const what = handler.command ?? /^\w+:\/\/(?:[^/@]*@)?([^/?#]*)/.exec(String(handler.url))?.[1] ?? handler.type;
  return `${file}, ${event}${group.matcher ? ` (${group.matcher})` : ''}: ${oneLine(String(what), 80)}`;
}

function report(root: string, { carried, left }: ImportPlan, written: Output[], json: boolean | undefined): void {
  const files = [...new Set(written.map(({ path }) => displayPath(root, path)))];
  if (json) {
    const stayed = left.map((entry) => ({ entry: described(entry), why: entry.why }));
    printJson({ ok: true, imported: carried.map(described), left: stayed, files });
    return;
  }
  if (carried.length === 0) print('There is no hand-written hook here that can be imported.');
  else print(`Imported ${counted(carried.length, 'hook')} into rules/imported.rules, and built the rules:`);
  for (const entry of carried) print(`  ${described(entry)}`);
  if (left.length > 0) print(`Left ${counted(left.length, 'hook')} in place:`);
  for (const entry of left) print(`  ${described(entry)}`, `    because ${entry.why}.`);
  if (files.some((file) => file.endsWith('.codex/hooks.json')))
    print(
      'Codex skips new and moved hooks until you trust them: start `codex` and choose to trust them, or use /hooks.',
    );
}

/** Writes the rules and builds them, and only then takes the entries out. */
export async function importHooks({ json }: { json?: boolean }): Promise<ExitCode> {
  const root = rootOf(process.cwd());
  const project = findRoot(root) === root ? findProject(root) : { root, entries: [] };
  const plan = planImport(root, project.entries.length > 0 ? compileProject(project).options.hosts : HOSTS);
  const { path, text } = plan.rules;
  if (plan.carried.length === 0) {
    report(root, plan, [], json);
    return 0;
  }
  const entries = [...new Set([...project.entries, ...(text === undefined ? [] : [path])])].sort();
  const compilation = compileProject({ root, entries }, new Map(text === undefined ? [] : [[realPath(path), text]]));
  if (reportErrors(compilation, json, 'No file was changed.')) return 1;
  if (reportErrors({ diagnostics: failuresOf(await runExamples(compilation)) }, json, 'No file was changed.')) return 1;
  const built = [plan.rules, ...(await planInstall(compilation, 'project', root))].filter((it) => !isCurrent(it));
  refuseDowngrade(built);
  writeAll(built, root);
  const settings = planTakeover(root, plan.carried);
  writeAll(settings, root);
  report(root, plan, [...built, ...settings], json);
  return 0;
}
