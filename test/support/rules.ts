import { dirname, join } from 'node:path';
import { backtracks } from '../../src/build/backtracking.ts';
import { diskLoader } from '../../src/build/sources.ts';
import { compile } from '../../src/compiler/compile.ts';
import { hasErrors } from '../../src/compiler/diagnostic.ts';
import { render } from '../../src/compiler/render.ts';
import { failuresOf, runExamples } from '../../src/examples/examples.ts';

const ROOT = '/nowhere';

/** Compiles `main.rules` in memory. `files` are what it can `use`: `./a.rules` is the project's own, `pack/a.rules` a package. */
export function compiled(text, files = {}) {
  const loaded = (name, content, packaged) => ({
    id: join(ROOT, name),
    source: { name, text: content },
    packaged,
    folder: join(packaged ? 'node_modules' : '.', dirname(name)),
  });
  const load = (specifier, from) =>
    specifier in files
      ? loaded(specifier.replace(/^\.\//, ''), files[specifier], !specifier.startsWith('./'))
      : diskLoader(ROOT)(specifier, from);
  return compile([loaded('main.rules', text, false)], { load, backtracks });
}

/** What `hookrules check` finds: the compiler's diagnostics, then the examples that fail. */
export async function diagnosed(text, files) {
  const compilation = compiled(text, files);
  const { diagnostics } = compilation;
  return hasErrors(diagnostics) ? diagnostics : [...diagnostics, ...failuresOf(await runExamples(compilation))];
}

export const rendered = (diagnostics) => diagnostics.map((it) => render(it, { colour: false })).join('\n\n');

/** Empty for rules that have no error or warning, and whose examples pass. */
export const complaints = async (text, files) => rendered(await diagnosed(text, files));
