import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { shownPath } from '../project/paths.ts';
import { PACKAGE_ROOT } from './package.ts';
import { PROGRAM_SEARCH, PROGRAM_TABLES } from './program-files.ts';

/** Reading code is most of a call's cost, so what is rare has a module of its own. The rest is `core`. */
const MODULES: [files: RegExp, module: string][] = [
  [
    /^src\/(?:runtime|node)\/(losses|secrets|scripts|memory|handlers|powershell|zsh|recovery|actions|folders|inline|hazards|approvals|requests)\//,
    '$1',
  ],
  [/^src\/node\/audit-log\./, 'actions'],
  [/^src\/node\/process\./, 'process'],
  [/^src\/project\//, 'recovery'],
  [/^src\/runtime\/judge\/(session|returns)\./, 'memory'],
  [/^src\/runtime\/(judge\/(approval|through-scripts)|effects\/tasks)\./, 'scripts'],
  [/^src\/runtime\/judge\/(templates|groups|rule-commands|command-values|exits|messages|failure)\./, 'messages'],
  [
    /^src\/(model\/(subjects|hazards|fields\/(?!names)\w+)|node\/(denial|rule-place)|hosts\/\w+\/answers)\./,
    'messages',
  ],
  [/^src\/(runtime\/(items\/patch|values\/results|paths\/windows-paths)|hosts\/searches)\./, 'payloads'],
  [/^src\/runtime\/(machine\/git|judge\/fields\/(package|removed))\./, 'checkout'],
  [/^src\/runtime\/(bash\/recovery|effects\/unreadable)\./, 'zsh'],
  [
    /^src\/runtime\/bash\/(braces|globs|parameters|compound|conditions|assignments|defined|failed-moves|substitutions)\./,
    'syntax',
  ],
  [/^src\/runtime\/effects\/(supposition|each-value|shell-state|traps)\./, 'syntax'],
  [/^src\/runtime\/effects\/(code|script-files)\./, 'code'],
  [
    /^src\/runtime\/effects\/(behaviours|archives|find|git|xargs|diffs|accumulations|transfers|printers)\./,
    'behaviours',
  ],
  [/^src\/runtime\/(commands\/(local-address|rehearsal|sql)|programs\/declared)\./, 'hazards'],
  [/^src\/runtime\/(commands\/|effects\/|bash\/|programs\/(?!catalog)|shells\.|items\/collector\.)/, 'shell'],
  [/^src\/hosts\/(guest-wire|(copilot|cursor)\/wire)\./, 'guests'],
  [/^src\/hosts\/(?!payload\.|wires\.|\w+\/(wire|events)[./-])/, 'settings'],
  [/^(unbash|node)(:|$)/, '$1'],
];

export function moduleOf(file: string): string {
  const [pattern, module = 'core'] = MODULES.find(([files]) => files.test(file)) ?? [];
  return module.replace('$1', pattern?.exec(file)?.[1] ?? '');
}

const sources = new Map([[PROGRAM_TABLES, PROGRAM_SEARCH]]);

function sourceOf(file: string): string {
  if (!sources.has(file))
    sources.set(file, file.startsWith('src/') ? readFileSync(join(PACKAGE_ROOT, file), 'utf8') : '');
  return sources.get(file) as string;
}

/** A source file by its path in the package, or a package or a module of Node by its name. */
export const fileNamed = (specifier: string, folder: string): string =>
  specifier.startsWith('.') ? shownPath(PACKAGE_ROOT, join(folder, specifier)) : specifier;

/** A value that one file takes from another. */
export interface Import {
  from: string;
  file: string;
  name: string;
  /** The modules of `from` and of `file`. */
  taker: string;
  giver: string;
}

/** Every value that is imported by these files, or by those that they reach. */
export function importsOf(entries: string[]): Import[] {
  const files = new Set(entries);
  const imports: Import[] = [];
  for (const from of files) {
    for (const [, names = '', specifier = ''] of sourceOf(from).matchAll(
      /^(?:import|export) \{([^}]*)\} from '(.+)';/gm,
    )) {
      const file = fileNamed(specifier, dirname(join(PACKAGE_ROOT, from)));
      for (const [name = ''] of names.split(',').map((it) => it.trim().split(' '))) {
        if (name === '' || name === 'type') continue;
        files.add(file);
        imports.push({ from, file, name, taker: moduleOf(from), giver: moduleOf(file) });
      }
    }
  }
  return imports;
}

/** Only a function can stand in for itself until its module is loaded. */
export const isFunction = ({ file, name }: Import): boolean =>
  file === 'unbash' ||
  new RegExp(
    `^export (?:(?:async )?function\\*? ${name}\\b|const ${name}(?:: [\\w[\\]']+)? =\\s+(?:async )?[(<])`,
    'm',
  ).test(sourceOf(file));
