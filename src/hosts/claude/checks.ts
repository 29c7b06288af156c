import { join } from 'node:path';
import { gitTopOf } from '../../project/checkout.ts';
import { displayPath } from '../../project/paths.ts';
import { error, type Finding, type HostChecks, type SessionSetup, warning } from '../checks.ts';
import { loadedSettings } from '../entries.ts';
import { coversSubfolders, localSettingsOf, userFolderOf } from '../installation.ts';

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

/** What `--bare` and `--safe-mode` set. */
const VARIABLES = ['CLAUDE_CODE_SIMPLE', 'CLAUDE_CODE_SAFE_MODE'];

function switchedOff({ installation: { host }, root, cwd }: SessionSetup): Finding[] {
  const managed = join(MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code', 'managed-settings.json');
  const [own, local] = [join(cwd, host.folder), localSettingsOf(cwd)];
  const locals = [join(own, 'settings.local.json'), local];
  const shared = [join(userFolderOf(host), host.settingsFile), join(own, host.settingsFile)];
  const having = (paths: string[], key: string, value: boolean): string[] =>
    [...new Set(paths)].filter((path) => loadedSettings(host, path)[key] === value);
  // A local `false` overrides the user's `true`, but the project's does not.
  const counted = having(locals, 'disableAllHooks', false).length > 0 ? locals : [...locals, ...shared];
  return [
    ...having(counted, 'disableAllHooks', true).map((path) =>
      error('hooks-off', `\`disableAllHooks\` is true in ${displayPath(root, path)}.`, 'Remove it.'),
    ),
    ...['disableAllHooks', 'allowManagedHooksOnly'].flatMap((key) =>
      having([managed], key, true).map((path) =>
        error('hooks-off', `\`${key}\` is true in ${path}.`, 'Ask your administrator to allow these hooks.'),
      ),
    ),
    ...VARIABLES.filter((name) => /^(1|true|yes|on)$/i.test(process.env[name] ?? '')).map((name) =>
      error('hooks-off', `${name} is set, which makes Claude Code skip hooks.`, 'Unset it.'),
    ),
  ];
}

function subfolders({ scope, root, cwd }: SessionSetup): Finding[] {
  if (scope === 'user' || coversSubfolders(root)) return [];
  const cure = gitTopOf(root)
    ? 'Run `hookrules build --subfolders` once in this clone.'
    : `Start it in ${root}, or run \`git init\` there and then \`hookrules build --subfolders\`.`;
  return [
    cwd === root
      ? warning('subfolder', "Started in a subfolder, Claude Code would load none of the project's hooks.", cure)
      : error('subfolder', "Started in this subfolder, Claude Code loads none of the project's hooks.", cure),
  ];
}

export const claudeChecks: HostChecks = {
  oldest: '2.1.295',
  update: '`claude update`.',
  traces: ['projects'],
  obstacles: (setup) => [...switchedOff(setup), ...subfolders(setup)],
  session({ installation, scope, root, cwd }) {
    const isBelow = scope === 'project' && cwd !== root;
    if (isBelow && !coversSubfolders(root))
      return { settings: installation.settings, env: { CLAUDE_PROJECT_DIR: root } };
    return { settings: isBelow ? localSettingsOf(root) : installation.settings, env: { CLAUDE_PROJECT_DIR: cwd } };
  },
};
