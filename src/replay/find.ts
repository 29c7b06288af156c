import { readdirSync, realpathSync, type Stats, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import { transcripts as claude } from '../hosts/claude/transcripts.ts';
import { transcripts as codex } from '../hosts/codex/transcripts.ts';
import { hosts } from '../hosts/index.ts';
import type { TranscriptFormat } from '../hosts/transcript.ts';
import type { HostName } from '../model/policy.ts';
import { list, native, read } from '../node/disk.ts';
import { Problem } from '../project/problem.ts';
import { repositoryOf } from './session-world.ts';

export const FORMATS: Record<HostName, TranscriptFormat> = { claude, codex };

export interface TranscriptFile {
  path: string;
  bytes: number;
}

const statsOf = (path: string): Stats | undefined => statSync(path, { throwIfNoEntry: false });

/** Sorted, which puts a session before its sub-agents. A compressed one is found so that it is reported as skipped. */
function transcriptsIn(folder: string): string[] {
  if (!statsOf(folder)?.isDirectory()) return [];
  return readdirSync(folder, { withFileTypes: true })
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? transcriptsIn(path) : /\.jsonl(\.zst)?$/.test(entry.name) ? path : [];
    })
    .sort();
}

const sized = (paths: string[]): TranscriptFile[] =>
  [...new Set(paths)].flatMap((path) => {
    const stats = statsOf(path);
    return stats ? { path, bytes: stats.size } : [];
  });

export function namedTranscripts(paths: string[]): TranscriptFile[] {
  const files = paths.flatMap((path) => {
    const stats = statsOf(path);
    const found = stats?.isDirectory() ? transcriptsIn(resolve(path)) : stats ? [resolve(path)] : [];
    if (found.length === 0) throw new Problem(stats ? `\`${path}\` holds no .jsonl file` : `There is no \`${path}\``);
    return found;
  });
  return sized(files);
}

/** The project's folder in each worktree of its repository. */
export function checkoutsOf(root: string): string[] {
  const real = realpathSync(root);
  const repository = repositoryOf(real);
  if (!repository) return [real];
  const [top, common] = [native(repository.top), native(repository.commonDir)];
  const linked = list(join(common, 'worktrees')).flatMap((name) => {
    const marker = read(join(common, 'worktrees', name, 'gitdir'))?.trim();
    return marker ? resolve(common, 'worktrees', name, marker) : [];
  });
  const markers = common.endsWith('/.git') ? [common, ...linked] : linked;
  return [...new Set([real, ...markers.map((marker) => join(dirname(marker), relative(top, real)))])];
}

export const ownFolderOf = (host: HostName): string =>
  process.env[hosts[host].folderVariable] || join(homedir(), hosts[host].folder);

/** The transcripts that may be of sessions in these folders. Only their rows can tell. */
export const likelyTranscripts = (chosen: readonly HostName[], checkouts: string[]): TranscriptFile[] =>
  sized(chosen.flatMap((host) => FORMATS[host].foldersIn(ownFolderOf(host), checkouts).flatMap(transcriptsIn)));
