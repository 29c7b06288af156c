import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve, sep } from 'node:path';
import { type Compilation, policyFor } from '../compiler/compile.ts';
import { GENERATED } from '../compiler/emit.ts';
import { hasSubfolderEntries, subfolderGroups } from '../hosts/claude/subfolders.ts';
import type { Host, Location } from '../hosts/host.ts';
import { ALL_HOSTS, hosts } from '../hosts/index.ts';
import { groupsOf, registrationOf } from '../hosts/registration.ts';
import type { Json, Registration } from '../model/event.ts';
import { scriptFor } from './bundle.ts';
import { mainCheckoutOf } from './checkout.ts';
import { originFileOf, originOf } from './personal.ts';
import { Problem } from './problem.ts';
import { checkSettings, mergeSettings } from './settings.ts';
import { gitTopOf, type Project, shownPath } from './sources.ts';
import { type Output, readText } from './write.ts';

export type Scope = 'project' | 'user';

/** Where one host's guard is installed. */
export interface Site {
  host: Host;
  script: string;
  settings: string;
  location: Location;
}

const BOM = '\uFEFF';

export const realPath = (path: string): string => (existsSync(path) ? realpathSync(path) : path);

export const displayPath = (root: string, path: string): string =>
  path.startsWith(root + sep) ? shownPath(root, path) : path;

export const userFolderOf = (host: Host): string =>
  resolve(process.env[host.folderVariable] || join(homedir(), host.folder));

/** The way from the top of the repository to the project. It is empty or ends in `/`. */
const offsetOf = (root: string): string => shownPath(gitTopOf(root) ?? root, root).replace(/.$/s, '$&/');

export function siteOf(host: Host, scope: Scope, root: string): Site {
  const folder = scope === 'user' ? userFolderOf(host) : join(root, host.folder);
  return {
    host,
    script: join(folder, 'hooks', 'hookrules.cjs'),
    settings: join(folder, host.settingsFile),
    location: scope === 'user' ? { scope } : { scope, offset: offsetOf(root) },
  };
}

/** Whether a project here would have its files where the host keeps the user's own, as in the home folder. */
export const isUserFolder = (host: Host, root: string): boolean =>
  [userFolderOf(host), join(homedir(), host.folder)].some((it) => realPath(it) === realPath(join(root, host.folder)));

/** Claude Code loads this file from any subfolder, unlike the project's shared settings. It is not committed. */
export const localSettingsOf = (root: string): string =>
  join(mainCheckoutOf(root) ?? root, '.claude', 'settings.local.json');

export const registrationFor = (compilation: Compilation, host: Host, scope: Registration['scope']): Registration =>
  registrationOf(host, policyFor(compilation, host.name), scope, compilation.options.skills);

export const jsonText = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

const rawText = (path: string): string => (existsSync(path) ? readFileSync(path, 'utf8') : '');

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

const isGenerated = (script: string): boolean => rawText(script).includes(GENERATED);

/** Whether `build --subfolders` has put entries for this project into the local settings. */
export const coversSubfolders = (root: string): boolean =>
  hasSubfolderEntries(rawText(localSettingsOf(root)), offsetOf(root));

function subfolderOutput(root: string, groups: Record<string, Json>): Output[] {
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
  return settingsOutput(hosts.claude, path, root, subfolderGroups(groups, offsetOf(root)));
}

function siteFor(host: Host, scope: Scope, root: string): Site {
  if (scope === 'user' || !isUserFolder(host, root)) return siteOf(host, scope, root);
  throw new Problem(
    `${host.title} keeps its user settings in this folder, so it cannot be a project`,
    'For personal rules, add `--user`.',
  );
}

/** What takes one host's guard away. The settings come first, so that no hook ever names a missing script. */
export function planRemoval(host: Host, scope: Scope, root: string): Output[] {
  const { script, settings } = siteFor(host, scope, root);
  const local = scope === 'project' && host === hosts.claude && coversSubfolders(root);
  return [
    ...settingsOutput(host, settings, root, {}),
    ...(local ? subfolderOutput(root, {}) : []),
    ...(scope === 'user' ? [{ path: originFileOf(script) }] : []),
    ...(isGenerated(script) ? [{ path: script }] : []),
  ];
}

/** The files of one host's guard. The script comes first, so that no hook ever names a missing one. */
export async function planHost(
  host: Host,
  compilation: Compilation,
  scope: Scope,
  root: string,
  subfolders = false,
): Promise<Output[]> {
  if (!compilation.options.hosts.includes(host.name)) return planRemoval(host, scope, root);
  const site = siteFor(host, scope, root);
  const registration = registrationFor(compilation, host, scope);
  const groups = groupsOf(host, registration, site.location);
  const local = scope === 'project' && host === hosts.claude && (subfolders || coversSubfolders(root));
  return [
    { path: site.script, text: await scriptFor(compilation, host.name, registration) },
    ...settingsOutput(host, site.settings, root, groups),
    ...(local ? subfolderOutput(root, groups) : []),
  ];
}

export const planInstall = async (
  compilation: Compilation,
  scope: Scope,
  root: string,
  subfolders = false,
): Promise<Output[]> =>
  (await Promise.all(ALL_HOSTS.map((host) => planHost(host, compilation, scope, root, subfolders)))).flat();

/** Personal rules, each script with a note of where it came from. */
export async function planPersonal(compilation: Compilation, project: Project): Promise<Output[]> {
  const notes = compilation.options.hosts.map((name) => ({
    path: originFileOf(siteOf(hosts[name], 'user', project.root).script),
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
      { path: script, text: await scriptFor(compilation, host.name, registration) },
      { path: settings, text: hooksFile(groupsOf(host, registration, { scope: 'project', offset: '' })) },
    ];
  });
  return (await Promise.all(plans)).flat();
}

export const hooksFile = (groups: Record<string, Json>): string =>
  jsonText({ hooks: Object.fromEntries(Object.entries(groups).map(([event, group]) => [event, [group]])) });
