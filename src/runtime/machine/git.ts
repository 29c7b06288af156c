import { childOf, knownPart } from '../paths/paths.ts';
import { HOLE, literal } from '../values/unknown.ts';
import type { Places, Repository } from './places.ts';

const GIT_COST = 1;
const GIT_SECONDS = 30;

function ask(places: Places, { top }: Repository, args: string[]): string | undefined {
  // A guard runs outside the sandbox, so it starts no monitor that the repository's own settings name.
  const argv = ['git', '--no-optional-locks', '-c', 'core.fsmonitor=false', ...args];
  const text = `git ${args.join(' ')}`;
  const exit = places.facts.run({ argv, cwd: top, stdin: '', seconds: GIT_SECONDS, text, quiet: true }, GIT_COST);
  return exit.ok ? exit.output : undefined;
}

function branchOf(places: Places, repository: Repository): string | undefined {
  const head = places.facts.read(childOf(repository.gitDir, 'HEAD'))?.trim();
  const prefix = 'ref: refs/heads/';
  if (!head?.startsWith(prefix)) return undefined;
  const branch = head.slice(prefix.length);
  // A reftable repository keeps this placeholder in the file.
  if (branch !== '.invalid') return branch;
  return (ask(places, repository, ['branch', '--show-current']) ?? HOLE).trim() || undefined;
}

function changedIn(places: Places, repository: Repository): string[] | undefined {
  const status = ask(places, repository, ['status', '--porcelain', '-z', '--untracked-files=all', '--no-renames']);
  return status
    ?.split('\0')
    .filter(Boolean)
    .map((row) => childOf(repository.top, literal(row.slice(3).replace(/\/$/, ''))));
}

/** A `git.*` field of the repository that holds `path`. */
export function gitFact(places: Places, path: string, field: string): string | boolean | string[] | undefined {
  const known = knownPart(path);
  if (known === HOLE) return HOLE;
  const repository = places.repositoryOf(places.real(known));
  if (!repository) return undefined;
  if (field === 'git.branch') return branchOf(places, repository);
  const changed = changedIn(places, repository);
  if (!changed) return HOLE;
  return field === 'git.dirty' ? changed.length > 0 : changed;
}
