import { absolute, folderOf } from '../paths/paths.ts';
import { isSecret } from '../values/secret-names.ts';
import { HOLE } from '../values/unknown.ts';
import type { Disk, ScriptFile } from './step.ts';

export interface Recipe {
  name: string;
  parameters: { name: string; fallback?: string; takesAll: boolean; isExported: boolean }[];
  /** Each is a recipe's name, then its arguments as expressions. */
  before: string[][];
  after: string[][];
  attributes: string;
  body: string[];
  file: ScriptFile;
}

const STRING = String.raw`"(?:\\.|[^"\\])*"|'[^']*'|${'`[^`]*`'}`;
const PARAMETER = String.raw`([+*]?)(\$?)([\w-]+)(?:=(${STRING}|\([^)]*\)|[\w-]+))?`;
const HEADER = new RegExp(String.raw`^@?([A-Za-z_][\w-]*)((?:\s+${PARAMETER})*)\s*:(?!=)(?<needs>.*)$`);
const TERM = new RegExp(String.raw`${STRING}|[\w-]+\((?:${STRING}|[^()"'])*\)|[\w-]+|\S`, 'g');

const needsIn = (text: string): string[][] =>
  (text.match(/\([^)]*\)|[\w-]+/g) ?? []).map((need) => need.replace(/^\(|\)$/g, '').match(TERM) ?? []);

/** The recipes and variables of a justfile, and of the files that it imports. */
export class Justfile {
  readonly recipes = new Map<string, Recipe>();
  readonly aliases = new Map<string, string>();
  /** Not yet worked out. */
  readonly variables = new Map<string, string>();
  readonly exported = new Set<string>();
  /** Each module's path, or nothing where its name tells. */
  readonly modules = new Map<string, string | undefined>();
  readonly settings = new Map<string, string>();
  /** The commands in the backticks worked out so far. */
  readonly commands: string[] = [];
  private readonly imported = new Set<string>();
  private readonly working = new Set<string>();

  constructor(
    file: ScriptFile,
    private readonly disk: Disk,
    private readonly folder: string,
  ) {
    this.read(file);
  }

  private read(file: ScriptFile | undefined): void {
    if (!file || this.imported.has(file.path)) return;
    this.imported.add(file.path);
    let recipe: Recipe | undefined;
    let attributes = '';
    for (const line of file.text.split('\n')) {
      if (/^\s|^$/.test(line)) recipe?.body.push(line);
      else if (line.startsWith('[')) attributes += line;
      else if (!line.startsWith('#')) {
        recipe = this.readLine(line.replace(/\s+#[^"']*$/, '').trimEnd(), attributes, file);
        attributes = '';
      }
    }
  }

  private readLine(line: string, attributes: string, file: ScriptFile): Recipe | undefined {
    const [, keyword, name, value = ''] = /^(?:(export|alias|set)\s+)?([\w-]+)\s*:=\s*(.*)$/.exec(line) ?? [];
    const [, directive, word, path] = /^(import|mod|set)\??(?:\s+([\w-]+))?(?:\s+["'](.*)["'])?$/.exec(line) ?? [];
    if (name) {
      (keyword === 'alias' ? this.aliases : keyword === 'set' ? this.settings : this.variables).set(name, value);
      if (keyword === 'export') this.exported.add(name);
    } else if (directive === 'import' && path) this.read(this.disk.read(absolute(folderOf(file.path), path)));
    else if (directive === 'mod' && word) this.modules.set(word, path);
    else if (directive && word) this.settings.set(word, 'true');
    const header = HEADER.exec(line);
    if (!header) return undefined;
    const [before = '', after = ''] = header.groups?.needs?.split('&&') ?? [];
    const parameters = Array.from((header[2] as string).matchAll(new RegExp(PARAMETER, 'g')), (it) => ({
      name: it[3] as string,
      fallback: it[4],
      takesAll: it[1] !== '',
      isExported: it[2] !== '',
    }));
    const own = { name: header[1] as string, parameters, before: needsIn(before), after: needsIn(after) };
    const recipe = { ...own, attributes, body: [], file };
    // Of two recipes with one name, the other is for another system.
    if (!this.recipes.has(own.name) || !attributes.includes('windows')) this.recipes.set(own.name, recipe);
    return recipe;
  }

  /** An expression's value. Only strings, names, `+`, `/` and the commonest functions are worked out. */
  evaluate(expression: string, locals: Map<string, string>): string {
    const values = (expression.match(TERM) ?? []).map((term) => this.valueOfTerm(term, locals));
    return /^\s*if\b/.test(expression) ? HOLE : values.join('');
  }

  private valueOfTerm(term: string, locals: Map<string, string>): string {
    if (term.startsWith('`')) this.commands.push(term.slice(1, -1));
    if (term.startsWith("'")) return term.slice(1, -1);
    if (term.startsWith('"')) return term.slice(1, -1).replace(/\\(.)/g, (_, char) => (char === 'n' ? '\n' : char));
    if (/^[+()/]$/.test(term)) return term === '/' ? term : '';
    if (/^(justfile|source)_dir(ectory)?\(\)$/.test(term)) return this.folder;
    if (/^just_executable\(\)$/.test(term)) return 'just';
    const variable = /^home_dir(ectory)?\(/.test(term) ? 'HOME' : /^env(?:_var)?\(["'](\w+)["']\)$/.exec(term)?.[1];
    if (variable) return `\${${variable}:?}`;
    const expression = this.variables.get(term);
    if (locals.has(term) || expression === undefined || this.working.has(term)) return locals.get(term) ?? HOLE;
    this.working.add(term);
    const value = this.evaluate(expression, new Map());
    this.working.delete(term);
    return isSecret(term, value) ? HOLE : value;
  }
}
