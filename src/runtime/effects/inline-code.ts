import { shellQuoted } from '../values/quote.ts';
import { HOLE } from '../values/unknown.ts';

export interface CodeEffect {
  kind: 'script' | 'sql' | 'fetch' | 'read' | 'write' | 'delete' | 'delete tree';
  text: string;
}

/** The code with comments gone and each string replaced by `"<its number>"`. */
function outlineOf(code: string, strings: string[]): string {
  const token =
    /(?:^|\s)(?:#|\/\/)[^\n]*|"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`/g;
  return code.replace(token, (text) => {
    const quote = /^("""|'''|["'`])/.exec(text)?.[0];
    if (!quote) return ' ';
    const value = text.slice(quote.length, -quote.length).replace(/\\(.)/g, (_, char) => (char === 'n' ? '\n' : char));
    return `${quote === '`' ? '`' : ''}"${strings.push(value.replace(/[$#]\{[^}]*\}/g, HOLE)) - 1}"`;
  });
}

const HOME =
  /(?:pathlib\.)?Path\.home\(\)|(?:require\("\d+"\)|os)\.homedir\(\)|process\.env\.HOME\b|Dir\.home\b|\$ENV\{HOME\}|(?:os\.environ(?:\.get)?|os\.getenv|ENV)[[(]"(\d+)"[\])]/g;

/** Makes one string of the home folder, and of strings that are joined into a path. */
function withJoins(outline: string, strings: string[]): string {
  const add = (text: string): string => `"${strings.push(text) - 1}"`;
  const textOf = (list: string, between: string): string =>
    list.replace(/"(\d+)"|[^"]+/g, (joint, number) =>
      number ? (strings[number] as string) : /[/,]/.test(joint) ? between : '',
    );
  return outline
    .replace(HOME, (whole, name) => (name === undefined || strings[name] === 'HOME' ? add('~') : whole))
    .replace(/\b(?:os\.)?(?:path|File)\.join\(("\d+"(?:,\s*"\d+")+)\)/g, (_, list) => add(textOf(list, '/')))
    .replace(/"\d+"(?:\s*[+/]\s*"\d+")+/g, (list) => add(textOf(list, '/')))
    .replace(/\bgetline(?: \w+)?\s*</g, 'getline ');
}

const CALLS: [kind: CodeEffect['kind'], names: string][] = [
  ['script', 'system popen Popen exec execSync execFile execFileSync spawn spawnSync shell_exec passthru execa'],
  ['script', 'run call check_call check_output getoutput'],
  ['sql', 'execute executescript query'],
  ['fetch', 'fetch urlopen urlretrieve Request get post put patch delete head'],
  [
    'read',
    'getline open readFile readFileSync createReadStream readTextFile readTextFileSync file_get_contents readfile',
  ],
  ['read', 'File.read File.readlines IO.read Bun.file read_text read_bytes dotenv_values'],
  ['write', 'writeFile writeFileSync appendFile appendFileSync createWriteStream writeTextFile file_put_contents'],
  ['write', 'File.write IO.write Bun.write write_text write_bytes'],
  ['delete', 'unlink unlinkSync os.remove File.delete'],
  ['delete tree', 'rmtree rmSync rmdirSync rm_rf rm_r remove_tree removeSync fs.rm promises.rm'],
];

const kindOf = (callee: string): CodeEffect['kind'] | undefined =>
  CALLS.find(([, names]) => names.split(' ').some((name) => callee === name || callee.endsWith(`.${name}`)))?.[0];

/** A call, then any wrappers such as `expanduser(`, then its leading strings, then whether more is joined on. */
const CALL =
  /(?<![\w$])([\w.]+)(?=(?:\s*\(\s*|[ \t]+)(?:[\w.]+\(\s*)*(?:\w+\s*,\s*)?\[?\s*[frb`]?("\d+"(?:\s*,\s*(?:mode=)?\[?\s*[frb`]?"\d+")*)\)?\s*([+%]|\.\s|\$)?)/g;

/**
 * The commands and files that a one-off program names outright, as in `os.system("…")` or `open(".env")`. This reads
 * the common idioms of scripting languages; it does not follow what the program computes.
 */
export function effectsIn(code: string, backticksRun: boolean, _args: string[] = []): CodeEffect[] {
  const strings: string[] = [];
  const quoted = backticksRun ? code.replace(/(?:\bqx|%x)(?:\{([^{}]*)\}|\(([^()]*)\))/g, '`$1$2`') : code;
  let outline = withJoins(outlineOf(quoted, strings), strings);
  const constants = new Map(
    Array.from(outline.matchAll(/(?<![\w$.])(\$?\w+)\s*=\s*(?:[\w.]+\()*`?("\d+")\)*\s*(?:[;\n]|$)/g), (it) => [
      it[1],
      it[2],
    ]),
  );
  outline = outline
    .replace(/\((\$?\w+)(?=[,)])/g, (whole, name) => (constants.has(name) ? `(${constants.get(name)}` : whole))
    .replace(/(?<![\w$.])(\w+)(?=\.(?:(?:read|write)_(?:text|bytes)|unlink|open)\()/g, (name) =>
      constants.has(name) ? `(${constants.get(name)})` : name,
    )
    .replace(/(?:Path|(?<![\w)\]]))\(("\d+")\)(?:\.expanduser\(\))?\.(\w+)\(/g, ' $2($1 ');
  const effects: CodeEffect[] = [];
  for (const { 1: callee = '', 2: list = '', 3: joined, index } of outline.matchAll(CALL)) {
    const kind = kindOf(callee);
    // A regex has an `exec` too.
    if (!kind || (callee.startsWith('.') && outline[index - 1] === '/')) continue;
    const [first = '', ...rest] = Array.from(list.matchAll(/\d+/g), ([number]) => strings[Number(number)] as string);
    const text = first + (joined && rest.length === 0 ? HOLE : '');
    if (kind === 'fetch' && !/^https?:\/\//.test(text)) continue;
    if (kind === 'script') effects.push({ kind, text: [text, ...rest.map(shellQuoted)].join(' ') });
    else if (kind === 'fetch' || !callee.endsWith('open')) effects.push({ kind, text });
    else if (/^[<>]/.test(first))
      effects.push({ kind: first[0] === '<' ? 'read' : 'write', text: rest[0] ?? first.replace(/^[<>]+\s*/, '') });
    else effects.push({ kind: /^[wax]/.test(rest[0] ?? '') ? 'write' : 'read', text });
  }
  for (const [, number] of backticksRun ? outline.matchAll(/`"(\d+)"/g) : []) {
    effects.push({ kind: 'script', text: strings[Number(number)] as string });
  }
  return effects;
}
