import {
  chmodSync,
  chownSync,
  existsSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { ancestorsOf } from '../project/paths.ts';

/** What a file should hold; without `text`, it should not exist. */
export interface Output {
  path: string;
  text?: string;
}

/** As far as from a guard's `runtime` up to the folder of a host. */
const DEEPEST = 4;

/** Removes a file, then each folder above it that this leaves empty, up to `root`. */
function remove(path: string, root: string): void {
  rmSync(path);
  for (const folder of ancestorsOf(dirname(path)).slice(0, DEEPEST)) {
    if (folder === root || realpathSync(folder) !== folder || readdirSync(folder).length > 0) return;
    rmdirSync(folder);
  }
}

/** What root writes for someone, as under `sudo` or in a container, stays theirs. */
function ownLike(path: string, model: string): void {
  if (process.getuid?.() !== 0) return;
  const { uid, gid } = statSync(model);
  if (uid !== 0 || gid !== 0) chownSync(path, uid, gid);
}

function makeFolder(folder: string): void {
  if (existsSync(folder)) return;
  makeFolder(dirname(folder));
  mkdirSync(folder);
  ownLike(folder, dirname(folder));
}

/** Writes every file beside its place first, so that a full disk or a locked folder changes none of them. */
export function writeAll(outputs: Output[], root: string): void {
  const staged: { temporary: string; target: string }[] = [];
  try {
    for (const { path, text } of outputs) {
      if (text === undefined) continue;
      // A settings file may be a link into the user's dotfiles, and may be private.
      const exists = existsSync(path);
      const target = exists ? realpathSync(path) : path;
      const temporary = `${target}.${process.pid}.tmp`;
      makeFolder(dirname(target));
      staged.push({ temporary, target });
      writeFileSync(temporary, text, exists ? { mode: 0o600 } : {});
      ownLike(temporary, exists ? target : dirname(target));
      if (exists) chmodSync(temporary, statSync(target).mode);
    }
    for (const { temporary, target } of staged) renameSync(temporary, target);
  } finally {
    for (const { temporary } of staged) rmSync(temporary, { force: true });
  }
  for (const { path, text } of outputs) if (text === undefined && existsSync(path)) remove(path, root);
}
