import type { Role } from './program.ts';

export interface Option {
  name: string;
  role?: Role;
  takes?: 'one' | 'two' | 'attached';
  standsFor?: string[];
}

const parsed = new Map<string, Map<string, Option>>();

/** The options of `Program.options`, by every spelling. faults.ts checks the notation before it ships. */
export function optionsIn(notation: string): Map<string, Option> {
  let table = parsed.get(notation);
  if (table) return table;
  table = new Map();
  for (const entry of notation.split(' ')) {
    const [declaration = '', standsFor] = entry.split('>');
    const [spellings = '', ...value] = declaration.split('=');
    const names = spellings.split('|');
    const option: Option = { name: names.at(-1) as string, standsFor: standsFor?.split(',') };
    const role = value.at(-1);
    if (role !== undefined) {
      option.takes = role.startsWith('?') ? 'attached' : value.length > 1 ? 'two' : 'one';
      option.role = (role.replace('?', '') || 'text') as Role;
    }
    for (const name of names) table.set(name, option);
  }
  parsed.set(notation, table);
  return table;
}
