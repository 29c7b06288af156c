import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { type Compilation, policyFor, rulesFor } from '../compiler/compile.ts';
import { policyText } from '../compiler/emit.ts';
import type { Registration } from '../model/event.ts';
import type { HostName, Policy } from '../model/policy.ts';
import { fieldsIn, testsIn } from '../model/walk.ts';
import { PACKAGE_ROOT, require, VERSION } from './package.ts';
import { deferring, joinParts } from './parts.ts';

/** The optional parts of the runtime that a policy uses. */
export function needsOf({ rules }: Policy): Record<'shell' | 'actions' | 'processes' | 'logs' | 'stops', boolean> {
  const actions = rules.flatMap((rule) => rule.actions ?? []);
  const logs = actions.some((action) => action.do === 'log');
  return {
    // A log leaves out here-documents, which only the analysis finds.
    shell: logs || rules.some(({ acts }) => acts),
    actions: actions.length > 0,
    processes:
      [...actions, ...rules.flatMap(testsIn)].some((part) => 'command' in part) ||
      rules.flatMap(fieldsIn).some((field) => field.startsWith('git.')),
    logs,
    stops: rules.some(({ verb, events }) => verb === 'deny' && events?.some((event) => event.endsWith('Stop'))),
  };
}

function entryOf(host: HostName, policy: Policy): string {
  const needs = needsOf(policy);
  const features = [
    needs.shell && ['shell', 'analyseShell', 'runtime/shell/analyse.ts'],
    needs.actions && ['react', 'react', 'runtime/actions/react.ts'],
    needs.processes && ['run', 'runProcess', 'node/process.ts'],
    needs.logs && ['appendLogs', 'appendLogs', 'node/audit-log.ts'],
    needs.stops && ['limitReturns', 'limitReturns', 'node/stop-count.ts'],
  ].filter((feature) => feature !== false);
  return `import { runHook } from './node/hook.ts';
    import { wire } from './hosts/${host}/wire.ts';
    ${features.map(([key, name, file]) => `import { ${name} as ${key} } from './${file}';`).join('\n')}
    runHook({ policy, registration, wire, ${features.map(([key]) => key).join(', ')} });`;
}

function unbashNotice(): string {
  const folder = dirname(dirname(require.resolve('unbash')));
  const licence = readFileSync(join(folder, 'LICENSE'), 'utf8').trim().split(/\r?\n/);
  return ['// It includes unbash, under this licence:', ...licence.map((line) => `//   ${line}`.trimEnd()), ''].join(
    '\n',
  );
}

const ON_ONE_LINE = { 'template-literal': false };

const bundles = new Map<string, Promise<string>>();

/**
 * Bundles an entry whose imports start at `src/`, under its licence notices: as one module, or as the parts of a
 * script. The same entry gives the same bytes.
 */
export function bundle(entry: string, shape: 'esm' | 'parts'): Promise<string> {
  const make = async (): Promise<string> => {
    const { outputFiles, metafile } = await build({
      stdin: { contents: entry, resolveDir: join(PACKAGE_ROOT, 'src') },
      absWorkingDir: PACKAGE_ROOT,
      tsconfigRaw: {},
      bundle: true,
      format: 'esm',
      ...(shape === 'parts' && { splitting: true, outdir: '.', plugins: [deferring], supported: ON_ONE_LINE }),
      platform: 'node',
      target: 'node18',
      minify: true,
      metafile: true,
      write: false,
      logLevel: 'silent',
    });
    const hasUnbash = Object.keys(metafile.inputs).some((input) => input.includes('unbash/'));
    const code = shape === 'parts' ? joinParts(outputFiles, 'stdin.js', hasUnbash) : outputFiles[0]?.text;
    return `// The hookrules ${VERSION} runtime, minified. MIT licence.\n${hasUnbash ? unbashNotice() : ''}${code}`;
  };
  const made = bundles.get(entry) ?? make();
  bundles.set(entry, made);
  return made;
}

/** The whole guard for one host. */
export async function scriptFor(compilation: Compilation, host: HostName, registration: Registration): Promise<string> {
  const policy = policyFor(compilation, host);
  const runtime = await bundle(entryOf(host, policy), 'parts');
  return `${policyText(rulesFor(compilation.rules, host), policy.failure, registration)}\n${runtime}`;
}
