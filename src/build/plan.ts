import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { type Compilation, policyFor } from '../compiler/compile.ts';
import { GENERATED } from '../compiler/emit.ts';
import type { Host, Location } from '../hosts/host.ts';
import { ALL_HOSTS, hosts } from '../hosts/index.ts';
import { groupsOf, registrationOf } from '../hosts/registration.ts';
import type { Json, Registration } from '../model/event.ts';
import { scriptFor } from './bundle.ts';
import { Problem } from './problem.ts';
import { checkSettings, hasOurEntries, mergeSettings, parseSettings } from './settings.ts';
import { gitTopOf, shownPath } from './sources.ts';
import { type Output, readText } from './write.ts';

export type Scope = 'project' | 'user';

/** Where one host's guard is installed. */
export interface Site {
  host: Host;
  script: string;
  settings: string;
  location: Location;
}

export const userFolderOf = (host: Host): string => process.env[host.folderVariable] || join(homedir(), host.folder);

export function siteOf(host: Host, scope: Scope, root: string): Site {
  const folder = scope === 'user' ? userFolderOf(host) : join(root, host.folder);
  const offset = shownPath(gitTopOf(root) ?? root, root);
  return {
    host,
    script: join(folder, 'hooks', 'hookrules.cjs'),
    settings: join(folder, host.settingsFile),
    location: scope === 'user' ? { scope } : { scope, offset: offset && `${offset}/` },
  };
}

/** Claude Code loads this file from any subfolder, unlike the project's shared settings. It is not committed. */
export const localSettingsOf = (root: string): string => join(gitTopOf(root) ?? root, '.claude', 'settings.local.json');

export const registrationFor = (compilation: Compilation, host: Host, scope: Registration['scope']): Registration =>
  registrationOf(host, policyFor(compilation, host.name), scope, compilation.options.skills);

export const jsonText = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

export function settingsOutput(host: Host, path: string, root: string, groups: Record<string, Json>): Output[] {
  const isRemoval = Object.keys(groups).length === 0;
  // A file that has nothing of ours and gets nothing is not ours to judge.
  if (isRemoval && !(existsSync(path) && readFileSync(path, 'utf8').includes('hookrules.cjs'))) return [];
  const name = path.startsWith(root) ? shownPath(root, path) : path;
  const text = mergeSettings(name, readText(path), groups);
  if (text && !isRemoval) checkSettings(host, name, JSON.parse(text));
  return [{ path, text }];
}

const isGenerated = (script: string): boolean => existsSync(script) && readFileSync(script, 'utf8').includes(GENERATED);

/** Whether `build --subfolders` has put entries for this project into the local settings. */
export function coversSubfolders(root: string): boolean {
  const path = localSettingsOf(root);
  const text = existsSync(path) ? readFileSync(path, 'utf8') : '';
  const isThisProject =
    gitTopOf(root) === root || text.includes(JSON.stringify(siteOf(hosts.claude, 'project', root).script).slice(1, -1));
  return (
    text.includes('hookrules.cjs') && isThisProject && hasOurEntries(parseSettings(path, readText(path) as string))
  );
}

function removalOf({ host, script, settings }: Site, scope: Scope, root: string): Output[] {
  const local = scope === 'project' && host === hosts.claude && coversSubfolders(root);
  return [
    ...settingsOutput(host, settings, root, {}),
    ...(local ? settingsOutput(host, localSettingsOf(root), root, {}) : []),
    ...(isGenerated(script) ? [{ path: script }] : []),
  ];
}

export const planUninstall = (scope: Scope, root: string): Output[] =>
  ALL_HOSTS.flatMap((host) => removalOf(siteOf(host, scope, root), scope, root));

/** The files of an installed guard. A script comes before its settings, so that no hook ever names a missing one. */
export async function planInstall(
  compilation: Compilation,
  scope: Scope,
  root: string,
  subfolders = false,
): Promise<Output[]> {
  const plans = ALL_HOSTS.map(async (host): Promise<Output[]> => {
    const site = siteOf(host, scope, root);
    if (scope === 'project' && site.script === siteOf(host, 'user', root).script) {
      throw new Problem(
        `${host.title} keeps its user settings in this folder, so it cannot be a project`,
        'For personal rules, use `hookrules build --user`.',
      );
    }
    if (!compilation.options.hosts.includes(host.name)) return removalOf(site, scope, root);
    const registration = registrationFor(compilation, host, scope);
    const local = scope === 'project' && host === hosts.claude && (subfolders || coversSubfolders(root));
    const localGroups = groupsOf(host, registration, { scope: 'subfolders', script: site.script });
    return [
      { path: site.script, text: await scriptFor(compilation, host.name, registration) },
      ...settingsOutput(host, site.settings, root, groupsOf(host, registration, site.location)),
      ...(local ? settingsOutput(host, localSettingsOf(root), root, localGroups) : []),
    ];
  });
  return (await Promise.all(plans)).flat();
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
