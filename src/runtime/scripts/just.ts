import { absolute, folderOf } from '../paths/paths.ts';
import { Justfile, type Recipe } from './justfile.ts';
import { type Disk, nearest, type ScriptFile, type Step, type TaskCall, viaOf } from './step.ts';
import { readWords } from './words.ts';

const NAMES = ['justfile', 'Justfile', '.justfile', 'JUSTFILE'];
const VALUED = '-f --justfile -d --working-directory --shell --color --dotenv-path -E --dotenv-filename';
const IDLE = '-n --dry-run -l --list -s --show --summary --dump --fmt --evaluate --variables -h --help -V --version';

/** Recipes that need each other are an error to just. */
const LONGEST_CHAIN = 50;

function bodyOf({ body }: Recipe, justfile: Justfile, locals: Map<string, string>): string {
  const indent = /^\s*/.exec(body.find((line) => line.trim()) ?? '')?.[0].length;
  return body
    .map((line) => line.slice(indent))
    .join('\n')
    .trim()
    .replace(/\{\{\{\{|\{\{(.*?)\}\}/g, (_, inner) => (inner === undefined ? '{{' : justfile.evaluate(inner, locals)));
}

function stepsOfFile(file: ScriptFile, folder: string, words: string[], call: TaskCall, depth = 0): Step[] {
  const justfile = new Justfile(file, call.disk, folder);
  const queue = [...words];
  while (/^[\w-]+=/.test(queue[0] ?? '')) {
    const [name = '', ...value] = (queue.shift() as string).split('=');
    justfile.variables.set(name, JSON.stringify(value.join('=')));
  }
  const setFolder = justfile.evaluate(justfile.settings.get('working-directory') ?? '"."', new Map());
  const steps: Step[] = [];
  const done = new Set<string>();
  const recipeNamed = (name: string): Recipe | undefined => justfile.recipes.get(justfile.aliases.get(name) ?? name);

  const visit = (recipe: Recipe | undefined, args: string[], chain: string[]): void => {
    const key = [recipe?.name, ...args].join('\0');
    if (!recipe || done.has(key) || chain.length > LONGEST_CHAIN) return;
    done.add(key);
    const { name, parameters, attributes } = recipe;
    const locals = new Map<string, string>();
    parameters.forEach(({ name, fallback, takesAll }, at) => {
      const own = args.slice(at, takesAll ? undefined : at + 1);
      locals.set(name, own.length > 0 ? own.join(' ') : justfile.evaluate(fallback ?? '', locals));
    });
    const follow = ([need = '', ...terms]: string[]): void => {
      const values = terms.map((term) => justfile.evaluate(term, locals));
      visit(recipeNamed(need), values, [...chain, name]);
    };
    recipe.before.forEach(follow);
    const exported = justfile.settings.has('export')
      ? [...justfile.variables.keys(), ...locals.keys()]
      : [...justfile.exported, ...parameters.flatMap((it) => (it.isExported ? it.name : []))];
    const env = Object.fromEntries(exported.map((it) => [it, justfile.evaluate(it, locals)]));
    const ownFolder = /working-directory[:(]\s*["'](.*?)["']/.exec(attributes)?.[1] ?? '.';
    const cwd = attributes.includes('no-cd') ? call.cwd : [setFolder, ownFolder].reduce(absolute, folder);
    const body = bodyOf(recipe, justfile, locals);
    const isProgram = body.startsWith('#!') || /\bscript\b/.test(attributes);
    const lines = isProgram ? [body] : body.split(/(?<!\\)\n/).map((line) => line.replace(/^[@-]+/, ''));
    for (const text of [...justfile.commands.splice(0), ...lines].filter(Boolean)) {
      const isSameIn = (version: string): boolean => {
        const read: Disk['read'] = (path) => {
          const found = call.disk.read(path);
          return found?.path === recipe.file.path ? { ...found, text: version } : found;
        };
        return justSteps({ ...call, disk: { ...call.disk, read } }).some((step) => step.text === text);
      };
      const via = { ...viaOf(recipe.file, name, isSameIn), task: [...chain, name].join('\n') };
      steps.push({ via, text, cwd, env, args, own: recipe.body.join('\n'), isProgram: text.startsWith('#!') });
    }
    recipe.after.forEach(follow);
  };

  const recipes = [...justfile.recipes.values()].filter((recipe) => recipe.file === file);
  if (queue.length === 0) visit(recipes.find((it) => /\bdefault\b/.test(it.attributes)) ?? recipes[0], [], []);
  while (queue.length > 0) {
    const [name = '', ...inner] = (queue.shift() as string).split('::');
    if (justfile.modules.has(name) && depth < LONGEST_CHAIN) {
      const own = justfile.modules.get(name) ?? name;
      const paths = [own, `${own}.just`, ...['mod.just', ...NAMES].map((it) => `${own}/${it}`)];
      const module = paths.map((path) => call.disk.read(absolute(folder, path))).find(Boolean);
      const rest = [...inner, ...queue];
      return module ? [...steps, ...stepsOfFile(module, folderOf(module.path), rest, call, depth + 1)] : steps;
    }
    const recipe = recipeNamed(name);
    const parameters = recipe?.parameters ?? [];
    visit(recipe, queue.splice(0, parameters.at(-1)?.takesAll ? queue.length : parameters.length), []);
  }
  return steps;
}

export function justSteps(call: TaskCall): Step[] {
  const spelled = call.words.flatMap((word, at, all) =>
    all[at - 1] === '--set' || all[at - 2] === '--set' ? [] : word === '--set' ? `${all[at + 1]}=${all[at + 2]}` : word,
  );
  const words = readWords(spelled, VALUED, (operands) => operands.some((word) => !word.includes('=')));
  if (words.has(...IDLE.split(' '))) return [];
  const named = words.values('-f', '--justfile').map((path) => absolute(call.cwd, path))[0];
  const [file, folder] = named ? [call.disk.read(named), folderOf(named)] : (nearest(call.disk, call.cwd, NAMES) ?? []);
  if (!file || !folder) return [];
  const chosen = words.values('-d', '--working-directory').map((path) => absolute(call.cwd, path))[0];
  return stepsOfFile(file, chosen ?? folder, [...words.operands, ...words.rest], call);
}
