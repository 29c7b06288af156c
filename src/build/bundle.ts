import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { type Compilation, policyFor, rulesFor } from '../compiler/compile.ts';
import { policyText } from '../compiler/emit.ts';
import type { Registration } from '../model/event.ts';
import type { HostName } from '../model/policy.ts';
import { PACKAGE_ROOT, require, VERSION } from './package.ts';

const entryOf = (host: HostName): string => `import { runHook } from './node/hook.ts';
import { wire } from './hosts/${host}/wire.ts';
const script = process.argv[1];
const root = registration.scope === 'project' ? require('node:path').resolve(script, '../../..') : undefined;
const stateFolder = (process.env.${host === 'claude' ? 'CLAUDE_CONFIG_DIR' : 'CODEX_HOME'} || process.env.HOME + '/.${host}') + '/hookrules';
runHook({ policy, wire, script, root, stateFolder, registration: () => registration });`;

function unbashNotice(): string {
  const folder = dirname(dirname(require.resolve('unbash')));
  const licence = readFileSync(join(folder, 'LICENSE'), 'utf8').trim().split(/\r?\n/);
  return ['// It includes unbash, under this licence:', ...licence.map((line) => `//   ${line}`.trimEnd()), ''].join(
    '\n',
  );
}

const bundles = new Map<string, Promise<string>>();

/**
 * Bundles an entry whose imports start at `src/`, under its licence notices: as one module, or as the parts of a
 * script. The same entry gives the same bytes.
 */
export function bundle(entry: string, shape: 'esm' | 'cjs'): Promise<string> {
  const make = async (): Promise<string> => {
    const { outputFiles, metafile } = await build({
      stdin: { contents: entry, resolveDir: join(PACKAGE_ROOT, 'src') },
      absWorkingDir: PACKAGE_ROOT,
      tsconfigRaw: {},
      bundle: true,
      format: shape,
      platform: 'node',
      target: 'node18',
      metafile: true,
      write: false,
      logLevel: 'silent',
    });
    const hasUnbash = Object.keys(metafile.inputs).some((input) => input.includes('unbash/'));
    const code = outputFiles[0]?.text;
    return `// The hookrules ${VERSION} runtime. MIT licence.\n${hasUnbash ? unbashNotice() : ''}${code}`;
  };
  const made = bundles.get(entry) ?? make();
  bundles.set(entry, made);
  return made;
}

/** The whole guard for one host. */
export async function scriptFor(compilation: Compilation, host: HostName, registration: Registration): Promise<string> {
  const policy = policyFor(compilation, host);
  const runtime = await bundle(entryOf(host), 'cjs');
  return `${policyText(rulesFor(compilation.rules, host), policy.failure, registration)}\n${runtime}`;
}
