import type { Assignment, Command } from 'unbash';
import type { ShellWord } from '../../model/item.ts';
import { invoke } from '../effects/invoke.ts';
import type { Shell } from '../effects/shell.ts';
import { noteChecks, orDoubtful } from '../effects/supposition.ts';
import { valueOfVariable } from '../values/marks.ts';
import { shellQuoted } from '../values/quote.ts';
import { isSecret } from '../values/secret-names.ts';
import { HOLE, isUnknown } from '../values/unknown.ts';
import type { DefinedFunction } from './definitions.ts';
import { definitionsOf } from './definitions.ts';
import { expandText } from './expansion.ts';
import { withRedirects } from './redirects.ts';
import { runLeavable, runScript } from './walk.ts';
import { expandWord } from './words.ts';

/** A member with a key is kept under a name that no script can spell. */
function setMember(shell: Shell, array: string, key: string, value: string): void {
  if (isUnknown(key)) forgetMembers(shell, array);
  // A number is a position, which `shift`, `read -a` and `unset` may change.
  if (isUnknown(key) || /^-?\d+$/.test(key)) return;
  shell.set(`${array}[${key}]`, [value]);
  shell.set(`${array}[]`, [...keysOf(shell, array), key]);
}

const keysOf = (shell: Shell, array: string): string[] => (shell.knows(`${array}[]`) ? shell.words(`${array}[]`) : []);

function forgetMembers(shell: Shell, array: string): void {
  for (const key of keysOf(shell, array)) shell.variables = shell.variables.with(`${array}[${key}]`, [undefined]);
}

/** `[key]=value` in the parentheses of an array. */
function setKeyedMember(shell: Shell, array: string, word: string): void {
  const [, key, value = ''] = /^\[([^\]]+)\]=(.*)$/s.exec(word) ?? [];
  if (key)
    setMember(
      shell,
      array,
      key,
      value.replace(/^~(?=\/|$)/, () => shell.value('HOME')),
    );
}

/** Performs an assignment, and returns the value as one text. */
function assign(shell: Shell, { name, value, append, index }: Assignment, exported: boolean): string {
  shell.collector.plain = false;
  const isArray = value.type === 'ArrayValue';
  let words = isArray
    ? value.elements.flatMap((word) => expandWord(shell, word)).map(({ text }) => text)
    : [expandText(shell, value)];
  if (!isArray) words = [orDoubtful(shell, name, words[0] as string, value.text)];
  // A secret in a script on disk must not reach a reason or `explain`.
  if (shell.collector.via && !isUnknown(words.join('')) && isSecret(name, words.join(' ')))
    words = [valueOfVariable(name)];
  if (name === 'GLOBIGNORE') shell.setOption('dotglob', true);
  const text = words.join(' ');
  if (!index && !append) forgetMembers(shell, name);
  if (index) setMember(shell, name, expandText(shell, index), append ? HOLE : text);
  else if (isArray) for (const word of words) setKeyedMember(shell, name, word);
  // Which member an index names is not worked out; the array is taken to hold the old members and the new.
  if (index || (append && isArray)) words = [...(shell.knows(name) ? shell.words(name) : []), ...words];
  else if (append) words = [(shell.knows(name) ? shell.value(name) : HOLE) + text];
  shell.set(name, words, exported);
  return text;
}

export function callFunction(shell: Shell, definition: DefinedFunction, args: string[]): string {
  if (definition.state === 'running') return HOLE;
  if (shell.collector.takesOneWay) {
    const key = args.join('\0');
    definition.calls ??= new Set();
    if (definition.calls.has(key)) return HOLE;
    definition.calls.add(key);
  }
  const { source } = shell;
  const outer = shell.variables.get('@');
  definition.state = 'running';
  shell.source = definition.source;
  shell.set('@', args);
  try {
    return shell.collector.within(definition.via, () => runLeavable(shell, definition.body));
  } finally {
    definition.state = 'used';
    shell.source = source;
    shell.variables = shell.variables.with('@', outer);
  }
}

/** A name may be an alias or a function, but whether it is depends on options and branches, so it is also a program. */
function start(shell: Shell, words: ShellWord[]): string {
  const [name = '', ...args] = words.map(({ text }) => text);
  const { aliases, functions } = definitionsOf(shell);
  for (const arg of name === 'alias' ? args : []) {
    const [defined = '', ...text] = arg.split('=');
    if (text.length > 0) aliases.set(defined, text.join('='));
  }
  // `hash -p PATH NAME` starts that program by this name.
  if (name === 'hash' && args[0] === '-p' && args[1] && args[2]) aliases.set(args[2], shellQuoted(args[1]));
  const [alias, definition] = [aliases.get(name), functions.get(name)];
  if (alias === undefined && !definition) return invoke(shell, words).output;
  invoke(shell.subshell(), words);
  if (alias === undefined) return callFunction(shell, definition as DefinedFunction, args);
  aliases.delete(name);
  try {
    return runScript(shell, [alias, ...args.map(shellQuoted)].join(' '));
  } finally {
    aliases.set(name, alias);
  }
}

export function runCommand(shell: Shell, node: Command): string {
  const { collector } = shell;
  const outer = collector.command;
  const text = shell.source.slice(node.pos, node.end);
  if (collector.supposition && /^(\[|test)\s/.test(text)) noteChecks(collector.supposition, text);
  collector.countStep();
  collector.command ||= text;
  try {
    return runSimple(shell, node);
  } finally {
    collector.command = outer;
  }
}

let lastAsked = { source: '', reads: false };

/** Whether a script uses `$_`. Searching it anew for each command would take the square of its length. */
function readsLastWord(source: string): boolean {
  if (lastAsked.source !== source) lastAsked = { source, reads: /\$\{?_\b/.test(source) };
  return lastAsked.reads;
}

function runSimple(shell: Shell, { name, prefix, args, redirects }: Command): string {
  const words = name ? expandWord(shell, name) : [];
  const exports = name?.value === 'export' || args.some(({ text }) => /^-\w*x/.test(text) && name?.value === 'declare');
  for (const arg of args) {
    if (arg.type === 'Assignment') words.push({ text: `${arg.name}=${assign(shell, arg, exports)}` });
    else for (const word of expandWord(shell, arg)) words.push(word);
  }
  const assignments = prefix.filter((part) => part.type === 'Assignment');
  return withRedirects(shell, redirects, () => {
    const before = shell.variables;
    for (const assignment of assignments) assign(shell, assignment, words.length > 0);
    // `$(<file)` is the one command without a name that prints.
    if (words.length === 0)
      return assignments.length === 0 && redirects.some((it) => it.operator === '<') ? (shell.stdin ?? '') : '';
    const output = start(shell, words);
    if (readsLastWord(shell.source)) shell.set('_', [words.at(-1)?.text ?? '']);
    for (const { name } of assignments) shell.variables = shell.variables.with(name, before.get(name));
    return output;
  });
}
