import { join, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { parse, TomlError } from 'smol-toml';
import { mainCheckoutOf } from '../../build/checkout.ts';
import { displayPath, realPath, userFolderOf } from '../../build/plan.ts';
import { gitTopOf } from '../../build/sources.ts';
import { readText } from '../../build/write.ts';
import { type Checkup, type Entry, error, type Finding, type Visit } from '../../doctor/checkup.ts';
import { entriesIn } from '../../doctor/entries.ts';
import { valueAt } from '../../runtime/json.ts';
import { projectFolders } from './stray-rules.ts';
import { trustHash, trustKey } from './trust.ts';

interface Config {
  name: string;
  values?: unknown;
  fault?: Finding;
}

function configIn(folder: string, root: string): Config {
  const path = join(folder, 'config.toml');
  const name = displayPath(root, path);
  try {
    return { name, values: parse(readText(path) ?? '', { integersAsBigInt: 'asNeeded' }) };
  } catch (fault) {
    if (!(fault instanceof TomlError)) throw fault;
    const message = `${name}:${fault.line}:${fault.column} is not valid TOML, so Codex loads no hooks.`;
    return { name, fault: error('settings', message, 'Mend it.') };
  }
}

/** The hooks file as Codex names it. In a linked worktree it is the main checkout's. */
function hooksFileOf({ site, scope, root }: Visit): string {
  if (scope === 'user') {
    const folder = userFolderOf(site.host);
    return join(process.env[site.host.folderVariable] ? realPath(folder) : folder, site.host.settingsFile);
  }
  return join(mainCheckoutOf(root) ?? root, relative(gitTopOf(root) ?? root, site.settings));
}

/** The nearest word counts: on the folder itself, then on its worktree, then on the main checkout. */
function isTrusted(user: Config, folder: string): boolean {
  const levels = [folder, gitTopOf(folder), mainCheckoutOf(folder)].map(
    (path) => path && valueAt(user.values, ['projects', path, 'trust_level']),
  );
  return levels.find(Boolean) === 'trusted';
}

/** The last file to say either way counts. `codex_hooks` is the switch's older name. */
function switchedOff(configs: Config[]): Finding[] {
  const said = configs.flatMap(({ name, values }) =>
    ['codex_hooks', 'hooks'].map((key) => ({ name, key, value: valueAt(values, ['features', key]) })),
  );
  const last = said.findLast(({ value }) => typeof value === 'boolean');
  return last?.value === false
    ? [error('hooks-off', `\`features.${last.key}\` is false in ${last.name}.`, 'Remove it.')]
    : [];
}

function unloaded(visit: Visit, user: Config): Finding[] {
  const { site, scope, root, cwd } = visit;
  if (scope === 'user') return [];
  const file = hooksFileOf(visit);
  const handlersIn = (path: string): unknown => entriesIn(site.host, path).map(({ group: _, ...entry }) => entry);
  const findings: (Finding | false)[] = [
    !isTrusted(user, root) &&
      error(
        'project-trust',
        'Codex does not trust this project, so it loads none of its hooks.',
        `Start \`codex\` in ${root}, and choose to trust it.`,
      ),
    cwd !== root &&
      !gitTopOf(root) &&
      error(
        'subfolder',
        'Outside a git repository, Codex loads no hooks from the folders above this one.',
        `Start it in ${root}, or run \`git init\` there.`,
      ),
    !isDeepStrictEqual(handlersIn(file), handlersIn(site.settings)) &&
      error(
        'stale',
        `In a linked worktree Codex takes its entries from ${file}, and those differ from this worktree's.`,
        'Build the same rules in the main checkout.',
      ),
  ];
  return findings.filter((finding) => finding !== false);
}

function untrusted(visit: Visit, user: Config): Finding[] {
  const file = hooksFileOf(visit);
  const entries = entriesIn(visit.site.host, file);
  const stateOf = (entry: Entry, key: string): unknown =>
    valueAt(user.values, ['hooks', 'state', trustKey(file, entry), key]);
  const eventsWhere = (holds: (entry: Entry) => boolean): string =>
    entries.flatMap((entry) => (holds(entry) ? entry.event : [])).join(', ');
  const unseen = eventsWhere((entry) => stateOf(entry, 'trusted_hash') !== trustHash(entry));
  const disabled = eventsWhere((entry) => stateOf(entry, 'enabled') === false);
  const inHooks = (act: string): string => `Start \`codex\`, and ${act} them in /hooks.`;
  return [
    ...(unseen
      ? [
          error(
            'hook-trust',
            `Codex skips hooks that are new or changed since you trusted them: ${unseen}.`,
            inHooks('trust'),
          ),
        ]
      : []),
    ...(disabled
      ? [error('hooks-off', `These hooks are disabled in ${user.name}: ${disabled}.`, inHooks('enable'))]
      : []),
  ];
}

export const codexCheckup: Checkup = {
  oldest: '0.177.3',
  update: '`npm install --global @openai/codex`, or however you installed it.',
  traces: ['config.toml', 'sessions'],
  obstacles(visit) {
    const user = configIn(userFolderOf(visit.site.host), visit.root);
    if (user.fault) return [user.fault];
    const trusted = projectFolders(visit.cwd).filter((folder) => isTrusted(user, join(folder, '..')));
    const configs = [user, ...trusted.map((folder) => configIn(folder, visit.root))];
    const faults = configs.flatMap(({ fault }) => fault ?? []);
    return [...faults, ...switchedOff(configs), ...unloaded(visit, user), ...untrusted(visit, user)];
  },
  session: ({ site }) => ({ settings: site.settings }),
};
