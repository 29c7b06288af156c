import { ARCHIVERS } from './archivers.ts';
import { CLOUD } from './cloud.ts';
import { CONTAINERS } from './containers.ts';
import { DATABASES } from './databases.ts';
import { FILES } from './files.ts';
import { GIT } from './git.ts';
import { INTERPRETERS } from './interpreters.ts';
import { NETWORK } from './network.ts';
import { PACKAGES } from './packages.ts';
import { entryFor, type Program, type Programs } from './program.ts';
import { SHELLS } from './shells.ts';
import { TEXT } from './text.ts';
import { WRAPPERS } from './wrappers.ts';

export const TABLES: Programs[] = [
  ...[GIT, SHELLS, FILES, TEXT, PACKAGES, WRAPPERS, INTERPRETERS],
  ...[NETWORK, ARCHIVERS, CONTAINERS, DATABASES, CLOUD],
];

/** `python3.12` is `python`. */
export function unversioned(name: string): string {
  let end = name.length;
  while (end > 1 && '0123456789.'.includes(name.charAt(end - 1))) end--;
  return name.slice(0, end);
}

const found = new Map<string, Program | undefined>();

function search(name: string): Program | undefined {
  for (const table of TABLES) {
    const entry = entryFor(table, name);
    if (entry) return entry[1];
  }
  return undefined;
}

export function programNamed(name: string): Program | undefined {
  if (!found.has(name)) {
    const plain = unversioned(name.toLowerCase());
    found.set(name, search(name) ?? (plain === name ? undefined : search(plain)));
  }
  return found.get(name);
}
