import { join } from 'node:path';
import { type Compilation, policyFor } from '../compiler/compile.ts';
import { hasSubfolderEntries } from '../hosts/claude/subfolders.ts';
import type { Host } from '../hosts/host.ts';
import { ALL_HOSTS, hosts } from '../hosts/index.ts';
import type { Installation, InstallScope } from '../hosts/installation.ts';
import { coversSubfolders, installationOf, isUserFolder, localSettingsOf, offsetOf } from '../hosts/installation.ts';
import { groupsOf, registrationOf } from '../hosts/registration.ts';
import { checkSettings } from '../hosts/settings-file.ts';
import type { Json, Registration } from '../model/event.ts';
import { gitTopOf } from '../project/checkout.ts';
import { displayPath } from '../project/paths.ts';
import { Problem } from '../project/problem.ts';
import { rawText, readText } from '../project/text.ts';
import { guardFiles, guardRemoval, isGenerated, standaloneScript } from './guard-files.ts';
import { originFileOf, originOf } from './personal.ts';
import { mergeSettings } from './settings.ts';
import type { Project } from './sources.ts';
import type { Output } from './write.ts';

const BOM = '\uFEFF';

export const registrationFor = (compilation: Compilation, host: Host, scope: Registration['scope']): Registration =>
  registrationOf(host, policyFor(compilation, host.name), scope, compilation.options.skills);

export const jsonText = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

export function settingsOutput(host: Host, path: string, root: string, groups: Record<string, Json>): Output[] {
  const isRemoval = Object.keys(groups).length === 0;
  // A file that has nothing of ours and gets nothing is not ours to judge.
  if (isRemoval && !rawText(path).includes('hookrules.cjs')) return [];
  const name = displayPath(root, path);
  const text = mergeSettings(name, readText(path), groups);
  if (text && !isRemoval) checkSettings(host, name, JSON.parse(text));
  const mark = rawText(path).startsWith(BOM) ? BOM : '';
  if (mark && !isRemoval && host === hosts.codex) {
    throw new Problem(
      `${host.title} would ignore all of ${name}, because it starts with a byte order mark`,
      'Save it as UTF-8 without BOM, then run the command again. No file was changed.',
    );
  }
  return [{ path, text: text && mark + text }];
}

function subfolderOutput(root: string, registration?: Registration): Output[] {
  const path = localSettingsOf(root);
  if (!gitTopOf(root)) {
    throw new Problem(
      'Outside a git repository, Claude Code loads no settings from the folders above',
      'Run `git init`, or use `hookrules build --user`.',
    );
  }
  if (hasSubfolderEntries(rawText(path)) && !coversSubfolders(root)) {
    throw new Problem(
      `${path} already covers the subfolders of another project in this repository`,
      'It can cover only one. No file was changed.',
    );
  }
  if (!registration) return settingsOutput(hosts.claude, path, root, {});
  const groups = groupsOf(hosts.claude, registration, { scope: 'project', offset: offsetOf(root), subfolders: true });
  return settingsOutput(hosts.claude, path, root, groups);
}

function installationFor(host: Host, scope: InstallScope, root: string): Installation {
  if (scope === 'user' || !isUserFolder(host, root)) return installationOf(host, scope, root);
  throw new Problem(
    `${host.title} keeps its user settings in this folder, so it cannot be a project`,
    'For personal rules, add `--user`.',
  );
}

/** What takes one host's guard away. The settings come first, so that no hook ever names a missing script. */
export function planRemoval(host: Host, scope: InstallScope, root: string): Output[] {
  const { script, settings } = installationFor(host, scope, root);
  const local = scope === 'project' && host === hosts.claude && coversSubfolders(root);
  return [
    ...settingsOutput(host, settings, root, {}),
    ...(local ? subfolderOutput(root) : []),
    ...(scope === 'user' ? [{ path: originFileOf(script) }] : []),
    ...guardRemoval(script),
  ];
}

/** The files of one host's guard. The script comes first, so that no hook ever names a missing one. */
export async function planHost(
  host: Host,
  compilation: Compilation,
  scope: InstallScope,
  root: string,
  subfolders = false,
): Promise<Output[]> {
  if (!compilation.options.hosts.includes(host.name)) return planRemoval(host, scope, root);
  const installation = installationFor(host, scope, root);
  const registration = registrationFor(compilation, host, scope);
  const groups = groupsOf(host, registration, installation.location);
  const local = scope === 'project' && host === hosts.claude && (subfolders || coversSubfolders(root));
  return [
    ...(await guardFiles(compilation, host.name, scope, installation.script)),
    ...settingsOutput(host, installation.settings, root, groups),
    ...(local ? subfolderOutput(root, registration) : []),
  ];
}

export const planInstall = async (
  compilation: Compilation,
  scope: InstallScope,
  root: string,
  subfolders = false,
): Promise<Output[]> =>
  (await Promise.all(ALL_HOSTS.map((host) => planHost(host, compilation, scope, root, subfolders)))).flat();

/** Personal rules, each script with a note of where it came from. */
export async function planPersonal(compilation: Compilation, project: Project): Promise<Output[]> {
  const notes = compilation.options.hosts.map((name) => ({
    path: originFileOf(installationOf(hosts[name], 'user', project.root).script),
    text: jsonText(originOf(project)),
  }));
  return [...(await planInstall(compilation, 'user', project.root)), ...notes];
}

/** The same scripts and entries in a folder of their own, to be copied into a project. */
export async function planFolder(compilation: Compilation, folder: string): Promise<Output[]> {
  const plans = ALL_HOSTS.map(async (host): Promise<Output[]> => {
    const [script, settings] = ['hookrules.cjs', host.settingsFile].map((name) => join(folder, host.name, name)) as [
      string,
      string,
    ];
    if (!compilation.options.hosts.includes(host.name))
      return isGenerated(script) ? [{ path: script }, { path: settings }] : [];
    const registration = registrationFor(compilation, host, 'project');
    return [
      { path: script, text: await standaloneScript(compilation, host.name) },
      { path: settings, text: hooksFile(groupsOf(host, registration, { scope: 'project', standalone: true })) },
    ];
  });
  return (await Promise.all(plans)).flat();
}

export const hooksFile = (groups: Record<string, Json>): string =>
  jsonText({ hooks: Object.fromEntries(Object.entries(groups).map(([event, group]) => [event, [group]])) });
