import type { Via } from '../../model/item.ts';
import type { Places } from '../machine/places.ts';
import { folderOf, relative } from '../paths/paths.ts';
import { cleaned } from './text.ts';

const GIT_COST = 1;
const GIT_SECONDS = 30;

/** A file's text in `HEAD`. One start of git answers for all the scripts in that file. */
function inHead(path: string, places: Places): string | undefined {
  const top = places.repositoryOf(folderOf(path))?.top;
  if (top === undefined || path.includes('\n')) return undefined;
  const name = `HEAD:${relative(top, path)}`;
  // In a batch, a file that is missing is an answer and not a failure.
  const argv = ['git', 'cat-file', '--batch'];
  const question = { argv, cwd: top, stdin: `${name}\n`, seconds: GIT_SECONDS, text: `git cat-file blob ${name}` };
  const { ok, output } = places.facts.run({ ...question, quiet: true }, GIT_COST);
  const header = ok ? /^\w+ blob \d+\n/.exec(output)?.[0] : undefined;
  return header && cleaned(output.slice(header.length, -1));
}

/** Whether a script's own text is the same in `HEAD`. Without an answer from git, it is not. */
export function isCommitted({ file }: Via, places: Places): boolean {
  const version = file && inHead(file.path, places);
  return version !== undefined && file?.isSameIn(version) === true;
}

/** Whether git could hold a script's text and does not, as when an agent has just changed it. */
export const isUncommitted = (via: Via, places: Places): boolean =>
  via.file === undefined || (places.repositoryOf(folderOf(via.file.path)) !== undefined && !isCommitted(via, places));
