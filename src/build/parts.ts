import { basename, join } from 'node:path';
import type { OutputFile, Plugin } from 'esbuild';
import { PROGRAMS } from '../runtime/programs/tables.ts';
import { PACKAGE_ROOT } from './package.ts';

// Start-up is a guard's whole cost, and most of that is Node reading code. So the runtime is cut into parts that stay
// text until a call first needs them.

/** The modules that start a part, with the functions that others import from them. */
const DEFERRED: Record<string, string[]> = {
  unbash: ['parse', 'forEachChild'],
  'hosts/claude/disarming.ts': ['disarms'],
  'hosts/messages.ts': ['answerOf', 'messagesOf', 'reasonsFor'],
  'node/audit-log.ts': ['appendLogs'],
  'node/process.ts': ['runProcess'],
  'node/stop-count.ts': ['limitReturns'],
  'runtime/actions/react.ts': ['react'],
  'runtime/conclude.ts': ['conclude'],
  'runtime/failure.ts': ['failureOutcome'],
  'runtime/git.ts': ['gitFact'],
  'runtime/patch.ts': ['patchedFiles'],
  'runtime/shell/analyse.ts': ['analyseShell'],
  'runtime/shell/behaviours.ts': ['behave'],
  'runtime/shell/braces.ts': ['expandBraces'],
  'runtime/shell/compound.ts': ['runCompound'],
  'runtime/shell/expansion.ts': ['expandDocument', 'expandFields', 'expandPattern', 'expandText', 'runSubstitutions'],
  'runtime/shell/globs.ts': ['escapeGlob', 'expandGlob', 'globSource'],
  'runtime/shell/inline-code.ts': ['deedsIn'],
  'runtime/shell/invocation-tests.ts': ['testsOf'],
  'runtime/shell/parameters.ts': ['expandParameter', 'readParameter'],
};

const pathOf = (name: string): string => (name.endsWith('.ts') ? join(PACKAGE_ROOT, 'src', name) : name);

/** The programs as text, so that a call reads only the entries of those that it runs: an index, and the entries. */
function programsText(): string[] {
  let [index, entries] = ['', ''];
  for (const [names, program] of Object.entries(PROGRAMS)) {
    const start = entries.length;
    entries += `${JSON.stringify(program)}\t`;
    index += `|${names.replaceAll(' ', '|')}|/${start}`;
  }
  return [index, entries];
}

/** Stands in for `runtime/programs/tables.ts`. No program's name holds a slash. */
const PROGRAM_SEARCH = `export function search(name) {
  const [index, entries] = [text(0), text(1)];
  const at = name.includes('|') || name.includes('/') ? -1 : index.indexOf('|' + name + '|');
  if (at < 0) return undefined;
  const start = parseInt(index.slice(index.indexOf('/', at) + 1));
  return JSON.parse(entries.slice(start, entries.indexOf('\\t', start)));
}`;

/** Turns each import of a deferred module into functions that load it when called. The source stays ordinary. */
export const deferring: Plugin = {
  name: 'deferring',
  setup(build) {
    const names = new Map(Object.keys(DEFERRED).map((name) => [pathOf(name), name]));
    build.onResolve({ filter: /^part:/ }, ({ path }) => ({ path: path.slice('part:'.length), namespace: 'part' }));
    build.onResolve({ filter: /^unbash$|\.ts$/ }, ({ path, resolveDir, namespace }) => {
      const name = namespace !== 'part' && names.get(path.endsWith('.ts') ? join(resolveDir, path) : path);
      return name ? { path: name, namespace: 'deferred' } : undefined;
    });
    build.onLoad({ filter: /programs[\\/]tables\.ts$/ }, () => ({ contents: PROGRAM_SEARCH }));
    build.onLoad({ filter: /./, namespace: 'deferred' }, ({ path }) => {
      const stubs = DEFERRED[path]?.map(
        (it) => `export const ${it} = (...args) => import('part:${path}').${it}(...args);`,
      );
      return { contents: stubs?.join('\n') };
    });
    build.onLoad({ filter: /./, namespace: 'part' }, ({ path }) => ({
      // As every part then reaches all of the hook's own code, that code stays one chunk.
      contents: `import './node/hook.ts'; export { ${DEFERRED[path]} } from '${path.endsWith('.ts') ? './' : ''}${path}';`,
      resolveDir: join(PACKAGE_ROOT, 'src'),
    }));
  },
};

/** Node skips a comment several times faster than a string. A function's source gives the comment back. */
const shelved = (line: string): string => `() => { //${line}\n},`;

const GIVEN = 'part, text, require, policy, registration';
const LOADER = `const text = (index) => {
  const source = String(shelf[index]);
  return source.slice(source.indexOf('//') + 2, source.lastIndexOf('\\n'));
};
const loaded = [];
const part = (index) => (loaded[index] ??= new Function('${GIVEN}', text(index))(${GIVEN}) ?? {});
part(2);
`;

/** Makes one CommonJS text of esbuild's chunks. They are numbered as they are met, since their names hold paths. */
export function joinParts(chunks: OutputFile[], entry: string, hasPrograms: boolean): string {
  const shelf = hasPrograms ? programsText() : ['', ''];
  const order = [entry];
  const load = (specifier: string): string => {
    if (specifier.startsWith('node:')) return `require("${specifier}")`;
    const name = basename(specifier);
    return `part(${2 + (order.includes(name) ? order.indexOf(name) : order.push(name) - 1)})`;
  };
  for (const name of order) {
    const body = (chunks.find(({ path }) => basename(path) === name) as OutputFile).text
      .trimEnd()
      .replace(
        /\bimport(?:\{([\w$, ]*)\}from)?"((?:\.\/|node:)[^"]+)"|\bimport\("(\.\/[^"]+)"\)/g,
        (_, names, from, later) =>
          names ? `const{${names.replaceAll(' as ', ':')}}=${load(from)}` : load(from ?? later),
      )
      .replace(/\bexport\{([\w$, ]*)\};$/, (_, names) => `return{${names.replace(/([\w$]+) as ([\w$]+)/g, '$2:$1')}}`);
    shelf.push(`"use strict";${body}`);
  }
  const about =
    '// Its table of programs and its parts are kept as comments, and each is read when a call first needs it.';
  return `${about}\nconst shelf = [\n${shelf.map(shelved).join('\n')}\n];\n${LOADER}`;
}
