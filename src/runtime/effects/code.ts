import type { ShellWord } from '../../model/item.ts';
import { valuesWith } from '../commands/arguments.ts';
import { nameOf } from '../paths/paths.ts';
import type { Program } from '../programs/program.ts';
import { HOLE, isUnknown, outputOf, untagged } from '../values/unknown.ts';
import { matchWildcard } from '../values/wildcard.ts';
import { effectsIn } from './inline-code.ts';
import type { Running } from './running.ts';

/** Runs shell text in the shell that this program would use. */
export function runNested({ shell, item, inside }: Running, text: string, args?: string[]): string {
  shell.collector.plain = false;
  const { sameShell } = item.args.program;
  const target = sameShell ? shell : inside.child();
  // Text that came as input is used up, and must not be read again by a shell inside it.
  if (text === target.stdin && !sameShell) target.stdin = undefined;
  if (args && (args.length > 0 || !sameShell)) target.set('@', args);
  return target.runScript(target, text, 'bash');
}

function runCode(running: Running, language: Program['language'], code: string, args: string[]): string | undefined {
  const { item, files, shell } = running;
  item.addCode(code);
  if (language === 'shell') return runNested(running, code, args);
  if (language !== 'general' && language !== 'backticks' && language !== 'awk') return undefined;
  for (const { kind, text } of effectsIn(code, language === 'backticks', args)) {
    const path = text.startsWith('~/') || text === '~' ? shell.value('HOME') + text.slice(1) : text;
    if (kind === 'script') runNested(running, text);
    else if (kind === 'sql') item.queries.push(text);
    else if (kind === 'fetch') shell.collector.add({ ...files.site, kind, url: text });
    else if (kind === 'read') files.read(path);
    else if (kind === 'write') files.write(path, HOLE);
    else files.delete(path, kind === 'delete tree');
  }
  return undefined;
}

/** A file that this call wrote and now starts by its path. */
function runOwnFile(running: Running): string | undefined {
  const [path = '', ...args] = running.item.words.map(({ text }) => text);
  const code = path.includes('/') ? running.files.contentOf(path) : undefined;
  if (code === undefined) return undefined;
  const interpreter = /^#!\s*(?:\S*env\s+(?:-\S+\s+)*)?(\S+)/.exec(code)?.[1] ?? 'sh';
  return runCode(running, running.shell.collector.catalog.named(nameOf(interpreter))?.language, code, args);
}

function runSettings(running: Running): void {
  const { args, env } = running.item;
  const { commandSettings = [], commandVariables = [] } = args.program;
  for (const setting of valuesWith(args, 'setting')) {
    const [, key = '', command] = /^([^=\s]+)[=\s]\s*!?(.*)$/s.exec(setting) ?? [];
    if (command && commandSettings.some((pattern) => matchWildcard(pattern, key.toLowerCase()))) {
      // ssh's `ProxyCommand` runs here, not there.
      runNested(args.program.remote ? { ...running, inside: running.shell } : running, command);
    }
  }
  for (const name of commandVariables) {
    const command = env?.(name);
    if (!command || isUnknown(command)) continue;
    const inside = running.inside.subshell();
    // The command may be this same program, which would otherwise run it again without end.
    inside.set(name, []);
    runNested({ ...running, inside }, command);
  }
}

/** Starts the command in a wrapper's remaining words. */
function runWrapped({ shell, item, inside, run }: Running): string | undefined {
  const { operands, flags, program } = item.args;
  const flag = flags.find(({ role }) => role === 'command');
  const own = flag ? flag.end - 1 : operands.find(({ role }) => role === 'command')?.at;
  const start = program.sameAs ? -1 : own;
  if (start === undefined || (flag && flag.value === undefined)) return undefined;
  const [first, ...rest] = item.words.slice(start + 1) as [ShellWord, ...ShellWord[]];
  let name = flag?.value ?? first.text;
  if (program.runner) name = name.replace(/^npm:|(?<=.)(@|==).*$/g, '');
  else if (!program.sameAs) shell.collector.plain = false;
  const head = program.sameAs?.split(' ').map((text) => ({ text })) ?? [name === first.text ? first : { text: name }];
  const words = [...head, ...rest];
  const { item: inner, output } = run(program.sameShell ? shell : inside.subshell(), words);
  inner.derived = program.runner === true || program.sameAs !== undefined;
  item.inner = inner;
  item.handsOnInput = true;
  return output;
}

/** Adds another name for a command, such as the script that it starts. What is behind that name is not read. */
export function alsoKnownAs({ inside, run }: Running, words: string[]): void {
  const shell = Object.assign(inside.subshell(), { stdin: undefined });
  run(
    shell,
    words.map((text) => ({ text })),
    false,
  ).item.derived = true;
}

const packageOf = (path: string): string | undefined => /.*node_modules\/(?:@[^/]+\/)?([^./][^/]*)\//.exec(path)?.[1];

/** Analyses whatever else a command runs. Returns what that prints, or nothing if it runs no shell command. */
export function runInner(running: Running): string | undefined {
  const { item, files, shell } = running;
  const { args } = item;
  const { language, stdin } = args.program;
  const rest = valuesWith(args, 'args');
  const outputs = [runOwnFile(running), runWrapped(running)];
  runSettings(running);

  const joined = args.operands.flatMap(({ role, text }) => (role === 'script' ? [text] : []));
  const scripts = args.flags.flatMap(({ role, value }) => (role === 'script' && value ? [value] : []));
  if (joined.length > 0) scripts.push(joined.join(' '));
  for (const script of scripts) {
    item.addCode(script);
    item.handsOnInput = true;
    // After `sh -c script`, the first word is the script's own name.
    const output = runNested(
      running,
      script,
      language === 'shell' && !args.program.sameShell ? rest.slice(1) : undefined,
    );
    if (joined.length > 0 || language === 'shell') outputs.push(output);
  }

  const [codes, sources] = [valuesWith(args, 'code'), valuesWith(args, 'source')];
  for (const code of codes) outputs.push(runCode(running, language, code, rest));
  for (const path of sources) {
    const scheme = /^https?(?=:\/\/)/.exec(path)?.[0];
    if (scheme) {
      shell.collector.add({ ...files.site, kind: 'fetch', url: untagged(path) });
      item.addCode(outputOf([scheme]));
      continue;
    }
    files.read(path);
    const code = files.contentOf(path);
    item.handsOnInput ||= language === 'shell' && code === shell.stdin;
    if (code !== undefined) outputs.push(runCode(running, language, code, rest));
    else if (!item.inner) for (const name of [path, packageOf(path)]) if (name) alsoKnownAs(running, [name, ...rest]);
  }

  const hasOwnCode = item.inner !== undefined || scripts.length + codes.length + sources.length > 0;
  if (stdin === 'code' && shell.stdin !== undefined && (!hasOwnCode || language === 'sql')) {
    item.handsOnInput = language === 'shell';
    outputs.push(runCode(running, language, shell.stdin, rest));
  }
  return outputs.some((output) => output !== undefined) ? outputs.join('') : undefined;
}
