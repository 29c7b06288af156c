import type { ShellWord } from '../../model/item.ts';
import type { Invocation } from '../commands/invocation.ts';
import type { Catalog } from '../programs/catalog.ts';
import type { Running } from './running.ts';
import type { Shell } from './shell.ts';

/** `invoke`, which lies above this file. */
type Invoker = (shell: Shell, words: ShellWord[], follow: boolean, catalog?: Catalog) => { item: Invocation };

/** Adds what a command also is: by a policy's declarations, or as a wrapper that we do not know. */
export function addOtherReadings({ item, shell, inside }: Running, catalog: Catalog, invoke: Invoker): void {
  const { like } = item.args.program;
  if (like) {
    const own = new Set(item.args.operands.flatMap(({ key, at }) => (key ? [at] : [])));
    const words = [...like.map((text) => ({ text })), ...item.words.slice(1).filter((_, at) => !own.has(at))];
    invoke(inside.subshell(), words, true).item.derived = true;
  }
  for (const program of catalog.others(item.program))
    invoke(shell.subshell(), item.words, true, { named: () => program, others: () => [] }).item.derived = true;
}
