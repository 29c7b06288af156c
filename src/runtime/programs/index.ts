import type { Program } from './program.ts';
import { search } from './tables.ts';

/** `python3.12` is `python`. */
export function unversioned(name: string): string {
  let end = name.length;
  while (end > 1 && '0123456789.'.includes(name.charAt(end - 1))) end--;
  return name.slice(0, end);
}

const found = new Map<string, Program | undefined>();

export function programNamed(name: string): Program | undefined {
  if (!found.has(name)) {
    const plain = unversioned(name.toLowerCase());
    found.set(name, search(name) ?? (plain === name ? undefined : search(plain)));
  }
  return found.get(name);
}
