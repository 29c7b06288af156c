import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, posix, resolve, sep } from 'node:path';
import { type Compilation, compile } from '../compiler/compile.ts';
import type { Loaded, Loader } from '../compiler/files.ts';
import { didYouMean } from '../compiler/suggest.ts';
import { gitTopOf } from '../project/checkout.ts';
import { ancestorsOf, shownPath } from '../project/paths.ts';
import { Problem } from '../project/problem.ts';
import { backtracks } from './backtracking.ts';
import { PACKAGE_ROOT } from './package.ts';

const MOST_BYTES = 4 * 1024 * 1024;
const STD = join(PACKAGE_ROOT, 'rules', 'std');

const isFile = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** Hidden files are editors' locks and backups. */
const rulesIn = (folder: string): string[] =>
  (isFolder(folder) ? readdirSync(folder) : [])
    .filter((name) => name.endsWith('.rules') && !name.startsWith('.'))
    .sort()
    .map((name) => join(folder, name))
    .filter((path) => !isFolder(path));

export const packNames = (): string[] => rulesIn(STD).map((path) => `std/${basename(path, '.rules')}`);

/** The nearest folder with `rules/*.rules`, within this repository. Codex's own `.codex/rules` is not ours. */
export function findRoot(cwd: string): string | undefined {
  const above = ancestorsOf(cwd);
  const top = gitTopOf(cwd);
  return above
    .slice(0, top ? above.indexOf(top) + 1 : undefined)
    .find((folder) => basename(folder) !== '.codex' && rulesIn(join(folder, 'rules')).length > 0);
}

/** The project that someone means who works in `cwd`, whether or not it has rules. */
export const projectAround = (cwd: string): string => findRoot(cwd) ?? gitTopOf(cwd) ?? cwd;

export interface Project {
  root: string;
  /** The rules files to compile. */
  entries: string[];
  /** Its guard runs in other projects, so a rule's command finds the rule's folder by its whole path. */
  isDetached?: boolean;
}

/** The project around `cwd`, with `rules/*.rules` or else the files and folders named. */
export function findProject(cwd: string, paths: string[] = []): Project {
  const found = findRoot(cwd);
  if (paths.length === 0) {
    if (!found)
      throw new Problem(
        'There are no rules here: `rules/*.rules` matches nothing',
        'Run `hookrules init`, or name a file.',
      );
    return { root: found, entries: rulesIn(join(found, 'rules')) };
  }
  const entries = paths.flatMap((path) => {
    const full = resolve(cwd, path);
    const files = isFolder(full) ? rulesIn(full) : isFile(full) ? [full] : [];
    if (files.length === 0)
      throw new Problem(isFolder(full) ? `\`${path}\` holds no .rules file` : `There is no file \`${path}\``);
    return files;
  });
  return {
    root: found && entries.every((entry) => entry.startsWith(join(found, 'rules') + sep)) ? found : cwd,
    entries,
  };
}

/** The text of files that are being edited, by real path. */
export type Drafts = ReadonlyMap<string, string>;

export function loadFile(path: string, name: string, packaged: boolean, drafts?: Drafts): Loaded {
  const id = existsSync(path) ? realpathSync(path) : path;
  const draft = drafts?.get(id);
  if (draft === undefined && statSync(id).size > MOST_BYTES)
    throw new Problem(`\`${name}\` is larger than the limit of ${MOST_BYTES} bytes`);
  return {
    id,
    packaged,
    folder: dirname(path) === STD ? undefined : dirname(path),
    source: { name, text: draft ?? readFileSync(id, 'utf8') },
  };
}

const FORMS =
  'Name a pack (`std/git`), a file (`./team.rules`), or a file of an installed package (`@acme/policy/base.rules`).';

export function diskLoader(root: string, drafts?: Drafts): Loader {
  return (specifier, from) => {
    const missing = `There is no \`${specifier}\``;
    if (specifier.startsWith('std/')) {
      const name = specifier.replace(/\.rules$/, '');
      const packs = packNames();
      if (packs.includes(name)) return loadFile(join(STD, `${basename(name)}.rules`), name, true, drafts);
      return { message: missing, help: didYouMean(name, packs) ?? `The packs are ${packs.join(', ')}.` };
    }
    if (/^(\w+:\/\/|~\/|$)/.test(specifier))
      return { message: 'This is not something that `use` can load', help: FORMS };
    const folder = dirname(from.id);
    if (/^\.\.?\//.test(specifier) || isAbsolute(specifier)) {
      const path = resolve(folder, specifier);
      const name = from.packaged ? posix.join(posix.dirname(from.source.name), specifier) : shownPath(root, path);
      if (isFile(path)) return loadFile(path, name, from.packaged || name.split('/').includes('node_modules'), drafts);
      const near = rulesIn(dirname(path)).map((it) => `${posix.dirname(specifier)}/${basename(it)}`);
      return {
        message: missing,
        help: isFile(`${path}.rules`)
          ? `Write \`${specifier}.rules\`.`
          : (didYouMean(specifier, near) ?? 'A path starts from the folder of this file.'),
      };
    }
    const installed = ancestorsOf(folder)
      .map((it) => join(it, 'node_modules', specifier))
      .find(isFile);
    if (installed) return loadFile(installed, specifier, true, drafts);
    const help = isFile(join(folder, specifier))
      ? `For the file beside this one, write \`./${specifier}\`.`
      : (didYouMean(specifier, packNames()) ?? didYouMean(`std/${specifier}`, packNames()));
    return {
      message: `${missing} among the installed packages`,
      help: help ?? 'Install the package, and name a .rules file in it.',
    };
  };
}

/** Names that were meant to end in `.rules`. Hidden files and backups are meant not to count. */
const isNearMiss = (name: string): boolean =>
  /^[^.#].*\.(rules?|ruels|rulse|rulez|hookrules)\s*(\.(txt|md|rtf|rules|conf))?\s*$/i.test(name.normalize('NFKC'));

/** Files under `rules/` that nothing loads. Their rules do not hold, which their author may not know. */
export function unusedFiles(root: string, { units }: Compilation): string[] {
  const folder = join(root, 'rules');
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => join(folder, name))
    .filter((path) => dirname(path) !== STD && isNearMiss(basename(path)))
    .filter((path) => isFile(path) && !units.some(({ id }) => id === realpathSync(path)))
    .map((path) => shownPath(root, path))
    .sort();
}

export function compileProject({ root, entries, isDetached }: Project, drafts?: Drafts): Compilation {
  const readScript = (script: string): string | undefined => {
    const path = resolve(root, script);
    return isFile(path) && statSync(path).size <= MOST_BYTES ? readFileSync(path, 'utf8') : undefined;
  };
  const placed = (file: Loaded): Loaded => {
    const { folder } = file;
    const isInside = folder !== undefined && `${folder}${sep}`.startsWith(root + sep);
    return { ...file, readScript, folder: isInside && !isDetached ? shownPath(root, folder) || '.' : folder };
  };
  const load: Loader = (specifier, from) => {
    const found = diskLoader(root, drafts)(specifier, from);
    return 'id' in found ? placed(found) : found;
  };
  const loaded = entries.map((path) => placed(loadFile(path, shownPath(root, path), false, drafts)));
  return compile(loaded, { load, backtracks });
}
