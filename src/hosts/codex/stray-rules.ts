import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gitTopOf } from '../../project/checkout.ts';
import { ancestorsOf, displayPath } from '../../project/paths.ts';
import { error, type Finding, type SessionSetup } from '../checks.ts';
import { userFolderOf } from '../installation.ts';

/** The `.codex` folders that a session reads, from the top of the repository down to where it starts. */
export const projectFolders = (cwd: string): string[] =>
  ancestorsOf(cwd)
    .filter((folder) => folder.startsWith(gitTopOf(cwd) ?? cwd))
    .map((folder) => join(folder, '.codex'))
    .reverse();

/** Codex has `.rules` files of its own, in which no statement is one of ours. */
const isOurs = (path: string, isRules: (text: string) => boolean): boolean =>
  path.endsWith('.rules') && existsSync(path) && isRules(readFileSync(path, 'utf8'));

export function strayRules({ installation, root, cwd }: SessionSetup, isRules: (text: string) => boolean): Finding[] {
  return [...new Set([userFolderOf(installation.host), ...projectFolders(cwd)])]
    .map((folder) => join(folder, 'rules'))
    .filter(existsSync)
    .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
    .filter((path) => isOurs(path, isRules))
    .map((path) =>
      error(
        'codex-rules',
        `${displayPath(root, path)} is a hookrules file. Codex cannot read it, and then drops its own rules or does not start.`,
        'Move it to the `rules/` folder of the project.',
      ),
    );
}
