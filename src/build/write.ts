import {
  chmodSync,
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
import { bytesOf } from '../project/text.ts';

/** What a file should hold; without `text`, it should not exist. */
export interface Output {
  path: string;
  text?: string;
}

/** Git may have checked a file out with CRLF, which changes nothing for a host. */
export function isCurrent({ path, text }: Output): boolean {
  const plain = (it: string | undefined): string | undefined => it?.replaceAll('\r\n', '\n');
  return plain(bytesOf(path)?.toString()) === plain(text);
}

/** Removes a file, then its folder and the one above while that leaves them empty. */
function remove(path: string, root: string): void {
  rmSync(path);
  for (const folder of [dirname(path), dirname(dirname(path))]) {
    if (
      folder === root ||
      !statSync(folder).isDirectory() ||
      realpathSync(folder) !== folder ||
      readdirSync(folder).length > 0
    )
      return;
    rmdirSync(folder);
  }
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
      mkdirSync(dirname(target), { recursive: true });
      staged.push({ temporary, target });
      writeFileSync(temporary, text, exists ? { mode: 0o600 } : {});
      if (exists) chmodSync(temporary, statSync(target).mode);
    }
    for (const { temporary, target } of staged) renameSync(temporary, target);
  } finally {
    for (const { temporary } of staged) rmSync(temporary, { force: true });
  }
  for (const { path, text } of outputs) if (text === undefined) remove(path, root);
}
