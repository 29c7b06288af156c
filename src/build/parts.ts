import { basename, join } from 'node:path';
import type { OutputFile, Plugin } from 'esbuild';
import { PACKAGE_ROOT } from './package.ts';

// Start-up is a guard's whole cost, and most of that is Node reading code. So the runtime is cut into parts that stay
// text until a call first needs them.

/** The modules that start a part, with the functions that others import from them. */
const DEFERRED: Record<string, string[]> = {
  unbash: ['parse', 'forEachChild'],
  'node/audit-log.ts': ['appendLogs'],
  'node/process.ts': ['runProcess'],
  'node/stop-count.ts': ['limitReturns'],
  'runtime/actions/react.ts': ['react'],
  'runtime/git.ts': ['gitFact'],
  'runtime/patch.ts': ['patchedFiles'],
  'runtime/shell/analyse.ts': ['analyseShell'],
  'runtime/shell/behaviours.ts': ['behave'],
  'runtime/shell/inline-code.ts': ['deedsIn'],
  'runtime/shell/parameters.ts': ['expandParameter', 'readParameter'],
};

const pathOf = (name: string): string => (name.endsWith('.ts') ? join(PACKAGE_ROOT, 'src', name) : name);

/** Turns each import of a deferred module into functions that load it when called. The source stays ordinary. */
export const deferring: Plugin = {
  name: 'deferring',
  setup(build) {
    const names = new Map(Object.keys(DEFERRED).map((name) => [pathOf(name), name]));
    build.onResolve({ filter: /^unbash$|\.ts$/ }, ({ path, resolveDir, namespace }) => {
      const name = namespace !== 'deferred' && names.get(path.endsWith('.ts') ? join(resolveDir, path) : path);
      return name ? { path: name, namespace: 'deferred' } : undefined;
    });
    build.onLoad({ filter: /./, namespace: 'deferred' }, ({ path }) => {
      const real = JSON.stringify(path.endsWith('.ts') ? `./${path}` : path);
      const stubs = DEFERRED[path]?.map((it) => `export const ${it} = (...args) => import(${real}).${it}(...args);`);
      return { contents: stubs?.join('\n'), resolveDir: join(PACKAGE_ROOT, 'src') };
    });
  },
};

const LOADER = `const loaded = [];
const part = (index) =>
  (loaded[index] ??= new Function('part', 'require', 'policy', 'registration', parts[index])(part, require, policy, registration) ?? {});
part(0);
`;

/** Makes one CommonJS text of esbuild's chunks. They are numbered as they are met, since their names hold paths. */
export function joinParts(chunks: OutputFile[], entry: string): string {
  const order = [entry];
  const load = (specifier: string): string => {
    if (specifier.startsWith('node:')) return `require("${specifier}")`;
    const name = basename(specifier);
    return `part(${order.includes(name) ? order.indexOf(name) : order.push(name) - 1})`;
  };
  const parts: string[] = [];
  for (const name of order) {
    const body = (chunks.find(({ path }) => basename(path) === name) as OutputFile).text
      .trimEnd()
      .replace(/\bimport(?:\{([\w$, ]*)\}from)?"((?:\.\/|node:)[^"]+)"|\bimport\("(\.\/[^"]+)"\)/g, (_, names, from, later) =>
        names ? `const{${names.replaceAll(' as ', ':')}}=${load(from)}` : load(from ?? later),
      )
      .replace(/\bexport\{([\w$, ]*)\};$/, (_, names) => `return{${names.replace(/([\w$]+) as ([\w$]+)/g, '$2:$1')}}`);
    parts.push(`'"use strict";${body.replace(/[\\']/g, '\\$&').replaceAll('\n', '\\n')}',`);
  }
  return `const parts = [\n${parts.join('\n')}\n];\n${LOADER}`;
}
