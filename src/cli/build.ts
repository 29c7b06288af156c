import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { modNotes } from '../build/mod-support.ts';
import { planFolder, planInstall, planPersonal } from '../build/plan.ts';
import { planMod, planPlugin } from '../build/plugin.ts';
import { isCurrent, type Output, writeAll } from '../build/write.ts';
import { type Compilation, type HostNote, hostNotes } from '../compiler/compile.ts';
import { reportOf } from '../compiler/report.ts';
import { hosts } from '../hosts/index.ts';
import { installationOf } from '../hosts/installation.ts';
import { displayPath } from '../project/paths.ts';
import { shellQuoted } from '../runtime/values/quote.ts';
import { type Compiled, checkRules, groupNotes, reportErrors } from './compiled.ts';
import { counted, type ExitCode, print, printDiagnostics, printError, printJson, UsageError } from './output.ts';

export interface BuildOptions {
  out?: string;
  plugin?: string;
  mod?: string;
  user?: boolean;
  subfolders?: boolean;
  check?: boolean;
  strict?: boolean;
  json?: boolean;
}

const FOLDERS = ['out', 'plugin', 'mod'] as const;

function plan({ compilation, root, entries }: Compiled, options: BuildOptions): Promise<Output[]> {
  // An unset shell variable must not turn into an installation in the project.
  const unnamed = FOLDERS.find((name) => options[name] === '');
  if (unnamed) throw new UsageError(`\`--${unnamed}\` needs a folder`);
  if (options.plugin) return planPlugin(compilation, resolve(options.plugin));
  if (options.mod) return planMod(compilation, resolve(options.mod));
  if (options.out) return planFolder(compilation, resolve(options.out));
  if (options.user) return planPersonal(compilation, { root, entries });
  return planInstall(compilation, 'project', root, options.subfolders);
}

function notesFor(compilation: Compilation, { plugin, mod }: BuildOptions): HostNote[] {
  return mod ? modNotes(compilation) : hostNotes(compilation).filter(({ host }) => !plugin || host === 'claude');
}

/** Codex skips a new or changed handler without a word until the person trusts it. */
function nextStep({ root, compilation }: Compiled, changed: Output[], options: BuildOptions): string | undefined {
  const plugin = options.plugin ?? options.mod;
  if (plugin) return `Try it with: claude --plugin-dir ${shellQuoted(plugin)}`;
  if (options.out || !compilation.options.hosts.includes('codex')) return undefined;
  const { settings } = installationOf(hosts.codex, options.user ? 'user' : 'project', root);
  if (!existsSync(settings)) return undefined;
  return changed.some(({ path }) => path === settings)
    ? 'Codex skips these hooks until you trust them once: start `codex` and choose to trust them, or use /hooks.'
    : 'If you have not yet, trust the hooks once in Codex with /hooks. `hookrules doctor` tells.';
}

export async function buildChecked(checked: Compiled, options: BuildOptions): Promise<ExitCode> {
  const { json, check } = options;
  if (reportErrors(checked, json, 'No file was changed.')) return 1;
  const { compilation, diagnostics, root } = checked;
  const changed = (await plan(checked, options)).filter((output) => !isCurrent(output));
  if (!check) writeAll(changed, options.user ? homedir() : root);

  const isStale = check === true && changed.length > 0;
  const files = changed.map(({ path, text }) => ({
    path: displayPath(root, path),
    status: check ? 'stale' : text === undefined ? 'removed' : 'written',
  }));
  const notes = notesFor(compilation, options);
  const next = check ? undefined : nextStep(checked, changed, options);
  if (json) {
    printJson({
      ok: !isStale,
      diagnostics: diagnostics.map(reportOf),
      rules: compilation.rules.length,
      files,
      notes,
      next,
    });
    return isStale ? 1 : 0;
  }
  printDiagnostics(diagnostics);
  const lines = files.map(({ path, status }) => `  ${status} ${path}`);
  if (isStale) {
    printError(
      'The output does not match the rules:',
      ...lines,
      'Run `hookrules build` with the same options, and commit the result.',
    );
    return 1;
  }
  const examples = compilation.examples.length > 0 ? `, ${counted(compilation.examples.length, 'example')} passed` : '';
  print(
    `${counted(compilation.rules.length, 'rule')}${examples}.${files.length === 0 ? ' The output is up to date.' : ''}`,
    ...lines,
  );
  if (check) return 0;
  for (const group of groupNotes(notes)) {
    print(`${group.heading} (${counted(group.notes.length, 'rule')}).`);
    // `check` lists the rules for hooks, but knows nothing of a mod.
    if (options.mod) print(`  ${group.notes.map(({ rule }) => rule).join(', ')}`);
  }
  if (next) print(next);
  return 0;
}

export const build = async (paths: string[], options: BuildOptions): Promise<ExitCode> =>
  buildChecked(await checkRules(paths, options.strict), options);
