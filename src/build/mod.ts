import type { Compilation } from '../compiler/compile.ts';
import { GENERATED, policyText } from '../compiler/emit.ts';
import { printable } from '../compiler/printable.ts';
import { claude } from '../hosts/claude/install.ts';
import { hasAction } from '../hosts/host.ts';
import { registrationOf } from '../hosts/registration.ts';
import type { Registration } from '../model/event.ts';
import type { Policy } from '../model/policy.ts';
import { fieldsIn } from '../model/walk.ts';
import { bundle } from './bundle.ts';
import { modRules } from './mod-support.ts';

// Claude Code reads a mod's events, variables and uses of `$` off its source, and silently skips a mod in which one is
// computed. So that part is generated line by line, and stays out of the minified runtime.

export const MODULE_FILE = 'hookrules.js';
const RUNTIME_FILE = 'hookrules-runtime.js';

const WITHHELD =
  'The hookrules mod failed, so this call or its result is withheld. Ask the person to run `hookrules build --mod` again.';

function engineText(fields: string[]): string {
  const named = fields.flatMap((field) => (field.startsWith('env.') ? field.slice('env.'.length) : []));
  const names = [...new Set(['HOME', 'USERPROFILE', 'USER', 'TMPDIR', ...named])].map((name) => JSON.stringify(name));
  return `function engine($) {
  return {
    folder: $.plugin.root,
    cwd: () => $.session.cwd(),
    env: { ${names.map((name) => `${name}: () => $.env.get(${name})`).join(', ')} },
    stat: (path) => $.fs.stat(path, { resolve: true }),
    list: (folder) => $.fs.list(folder),
    read: (file) => $.fs.read(file),
    run: (argv, options) => $.process.run(argv, options),
    fetch: (url, options) => $.http.fetch(url, options),
    agents: () => $.agent.list(),
    tell: (text) => $.ui.log(text),
  };
}`;
}

/** The argument of `on` that selects the same tools as a settings hook's matcher. */
const selector = (key: string, matcher = ''): string =>
  matcher === '' || matcher === '*' ? '' : `{ ${key}: ${printable(String(new RegExp(`^(?:${matcher})$`)))} }, `;

function hookLines({ rules, failure }: Policy, { matchers, closed }: Registration, fields: string[]): string[] {
  const redacts = rules.some((rule) => hasAction(rule, 'redact'));
  const tellOfSession = ['UserPromptSubmit', ...(fields.includes('mode') ? ['PostToolBatch'] : [])];
  const lines = [...new Set([...Object.keys(matchers), ...tellOfSession])].map((event) => {
    const only = selector(event === 'PreToolUse' ? 'tool' : 'tool_name', matchers[event]);
    const hook = `on('classic.${event}', ${only}($, e, next) => guard.answer('${event}', engine($), e, () => next(e)))`;
    const isClosed = closed.includes(event === 'PostToolUseFailure' ? 'PostToolUse' : event);
    return isClosed
      ? `${hook}\n    .catch(($, e, next) => guard.refuse('${event}', e, next.error.message));`
      : `${hook};`;
  });
  if (!redacts && !fields.includes('agent')) return lines;
  const only = fields.includes('agent') ? '' : selector('tool', matchers.PostToolUse);
  const hook = `on('tool.call', ${only}($, e, next) => guard.around(e, () => next(e)))`;
  return [failure === 'deny' ? `${hook}\n    .catch(() => ({ deny: '${WITHHELD}' }));` : `${hook};`, ...lines];
}

const RUNTIME_ENTRY = `export { ModGuard } from './mod/guard.ts';
export { ALL_FEATURES as features } from './runtime/features.ts';`;

/** The text of a mod's code, by file name. The runtime comes first, so that the module never imports a missing file. */
export async function modFiles(compilation: Compilation): Promise<Record<string, string>> {
  const rules = modRules(compilation);
  const policy = { failure: compilation.options.failure, rules: rules.map(({ rule }) => rule) };
  const registration = registrationOf(claude, policy, 'plugin', compilation.options.skills);
  const fields = policy.rules.flatMap(fieldsIn);
  return {
    [RUNTIME_FILE]: `${GENERATED}\n${await bundle(RUNTIME_ENTRY, 'esm')}`,
    [MODULE_FILE]: `${policyText(rules, policy.failure, registration)}
import { features, ModGuard } from './${RUNTIME_FILE}';

const guard = new ModGuard(policy, registration, features);

${engineText(fields)}

export function register(on) {
  ${hookLines(policy, registration, fields).join('\n  ')}
}
`,
  };
}
