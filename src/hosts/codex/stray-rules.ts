import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { displayPath, userFolderOf } from '../../build/plan.ts';
import { ancestorsOf, gitTopOf } from '../../build/sources.ts';
import { parse } from '../../compiler/parse.ts';
import { error, type Finding, type Visit } from '../../doctor/checkup.ts';

/** The `.codex` folders that a session reads, from the top of the repository down to where it starts. */
export const projectFolders = (cwd: string): string[] =>
  ancestorsOf(cwd)
    .filter((folder) => folder.startsWith(gitTopOf(cwd) ?? cwd))
    .map((folder) => join(folder, '.codex'))
    .reverse();

/** Codex has `.rules` files of its own, in which no statement is one of ours. */
const isOurs = (path: string): boolean =>
  path.endsWith('.rules') &&
  existsSync(path) &&
  parse({ name: path, text: readFileSync(path, 'utf8') }).file.statements.length > 0;

export function strayRules({ site, root, cwd }: Visit): Finding[] {
  return [...new Set([userFolderOf(site.host), ...projectFolders(cwd)])]
    .map((folder) => join(folder, 'rules'))
    .filter(existsSync)
    .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
    .filter(isOurs)
    .map((path) =>
      error(
        'codex-rules',
        `${displayPath(root, path)} is a hookrules file. Codex cannot read it, and then drops its own rules or does not start.`,
        'Move it to the `rules/` folder of the project.',
      ),
    );
}
