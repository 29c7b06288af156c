import { lstatSync, readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import type { Entry } from '../runtime/machine/world.ts';
import { LIMITS } from '../runtime/values/limits.ts';

/** The runtime's `/C:/a` as Windows spells it. */
export const native = (path: string): string => (process.platform === 'win32' ? path.replace(/^\/(?=\w:)/, '') : path);

/** What the guard may not see, the agent's tools cannot use either, so it counts as not there. */
function unlessRefused<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    if (error instanceof Error && 'code' in error) return undefined;
    throw error;
  }
}

export const entry = (path: string): Entry | undefined =>
  unlessRefused(() => {
    const stats = lstatSync(native(path), { throwIfNoEntry: false });
    if (stats?.isSymbolicLink()) return { kind: 'link', target: readlinkSync(native(path)) };
    return stats && { kind: stats.isDirectory() ? 'folder' : 'file' };
  });

export const list = (folder: string): string[] => unlessRefused(() => readdirSync(native(folder))) ?? [];

export const read = (file: string): string | undefined =>
  unlessRefused(() => {
    // Reading a pipe or a device might never end.
    const stats = statSync(native(file));
    return stats.isFile() && stats.size <= LIMITS.payload.most ? readFileSync(native(file), 'utf8') : undefined;
  });

/** Whether an existing path is also found with the case of its last part turned round. */
export function ignoresCase(path: string): boolean {
  const turned = path.replace(/[a-z](?=[^a-z]*$)/i, (letter) =>
    letter < 'a' ? letter.toLowerCase() : letter.toUpperCase(),
  );
  const inode = (name: string): number | undefined =>
    unlessRefused(() => lstatSync(native(name), { throwIfNoEntry: false })?.ino);
  const other = turned === path ? undefined : inode(turned);
  return other !== undefined && other === inode(path);
}
