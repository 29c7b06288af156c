import { entryFor } from '../runtime/programs/program.ts';
import { COMMON_TABLES, PROGRAMS } from '../runtime/programs/tables.ts';
import { member, spread } from './json-layout.ts';
import { VERSION } from './package.ts';

/** In the output, this file is `PROGRAM_SEARCH`, and its tables are `programFiles`. */
export const PROGRAM_TABLES = 'src/runtime/programs/tables.ts';

export const PROGRAM_SEARCH = `import { entryFor } from './program.ts';
const { programs, rare } = require('./programs.json');
const tableOf = (name) => (rare.includes(name) ? require('./rare-programs.json').programs : programs);
export const search = (name) => entryFor(tableOf(name), name)?.[1];`;

const fileOf = (...members: string[]): string => `{ "hookrules": "${VERSION}",\n${members.join(',\n')}\n}\n`;

/** The tables as two files, by name. Most calls read only the first, which lists the programs of the second. */
export function programFiles(): Record<string, string> {
  const isCommon = (name: string): boolean => COMMON_TABLES.some((table) => entryFor(table, name));
  const entries = Object.entries(PROGRAMS);
  const common = entries.filter(([names]) => names.split('|').some(isCommon));
  const rare = entries.filter((entry) => !common.includes(entry));
  const rareNames = rare.flatMap(([names]) => names.split('|')).sort();
  return {
    'programs.json': fileOf(spread('  ', 'programs', Object.fromEntries(common)), member('  ', 'rare', rareNames)),
    'rare-programs.json': fileOf(spread('  ', 'programs', Object.fromEntries(rare))),
  };
}
