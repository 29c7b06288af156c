import type { Arguments } from '../commands/arguments.ts';
import { flagNamed, valuesWith } from '../commands/arguments.ts';
import { absolute } from '../paths/paths.ts';
import { shellQuoted } from '../values/quote.ts';
import { runNested } from './code.ts';
import type { Running } from './running.ts';

const imply = ({ flags }: Arguments, name: string): void =>
  void flags.push({ name, spelled: name, at: Infinity, end: Infinity });

/** `git -c alias.x='reset --hard' x`. */
export function gitAlias(running: Running): undefined {
  const { args, words } = running.item;
  const [subcommand] = args.operands;
  const prefix = `alias.${subcommand?.text}=`.toLowerCase();
  const settings = [...running.shell.collector.gitSettings, ...valuesWith(args, 'setting')];
  const setting = settings.findLast((text) => text.toLowerCase().startsWith(prefix));
  if (!subcommand || !setting) return;
  const meaning = setting.slice(prefix.length);
  const rest = words.slice(subcommand.at + 2).map(({ text }) => shellQuoted(text));
  runNested(running, [meaning.startsWith('!') ? meaning.slice(1) : `git ${meaning}`, ...rest].join(' '));
}

export function gitConfig({ item, shell }: Running): undefined {
  const [name, value] = item.args.operands.flatMap(({ key, text }) => (key || text === 'set' ? [] : [text]));
  if (value !== undefined) shell.collector.gitSettings.push(`${name}=${value}`);
}

/** Without `--staged`, `git restore` means `--worktree`. */
export function gitRestore({ item: { args } }: Running): undefined {
  if (!flagNamed(args, '--staged')) imply(args, '--worktree');
}

/** Whether `git checkout X` switches branch or overwrites files depends on the disk. The latter is read as `-- X`. */
export function gitCheckout({ item, files, shell }: Running): undefined {
  const { args } = item;
  if (['-b', '-B', '--orphan', '--detach', '--track'].some((name) => flagNamed(args, name))) return;
  const [first, ...others] = args.operands.filter(({ key }) => !key);
  const separator = flagNamed(args, '--');
  const looksLikePath = (text: string): boolean =>
    text.startsWith('.') ||
    text.startsWith(':') ||
    text.endsWith('/') ||
    text.includes('*') ||
    (!item.remote && shell.collector.places.kindOf(absolute(item.cwd, text)) === 'file');
  const all = first ? [first, ...others] : [];
  const paths = separator
    ? all.filter(({ at }) => at > separator.at)
    : first && looksLikePath(first.text)
      ? all
      : others.filter(({ after, text }) => !after && (!first?.after || looksLikePath(text)));
  for (const { text } of paths) files.edit(text, files.isFolder(text));
  if (separator && paths.length === 0) args.flags.splice(args.flags.indexOf(separator), 1);
  if (!separator && paths.length > 0) imply(args, '--');
}
