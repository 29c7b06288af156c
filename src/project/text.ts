import { existsSync, readFileSync, statSync } from 'node:fs';
import { Problem } from './problem.ts';

export function bytesOf(path: string): Buffer | undefined {
  if (!existsSync(path)) return undefined;
  // Node's own message would not say which file it is.
  if (!statSync(path).isFile()) throw new Problem(`${path} is not a file`, 'Move it away. No file was changed.');
  return readFileSync(path);
}

/** Refuses bytes that are not UTF-8, since writing them back would lose them. A BOM is dropped. */
export function readText(path: string): string | undefined {
  const bytes = bytesOf(path);
  if (!bytes) return undefined;
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Problem(`${path} is not UTF-8 text`, 'Save it as UTF-8. No file was changed.');
  }
}

export const rawText = (path: string): string => (existsSync(path) ? readFileSync(path, 'utf8') : '');
