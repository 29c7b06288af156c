import { segmentsOf } from './paths.ts';

/** A rule's pattern for paths, taken apart. */
export interface PathPattern {
  /** Where it starts: `/`, `~`, `.` for the project, or `**` for a bare name. */
  anchor: string;
  /** How many folders above the project it starts. */
  above: number;
  names: string[];
  /** Text that is in every path at or under a match. Most paths lack it, and need no closer look. */
  needs: string;
}

/** File systems that ignore case also ignore how an accent is composed. */
export const foldCase = (text: string): string => text.normalize().toLowerCase();

const parsed = { folded: new Map<string, PathPattern>(), exact: new Map<string, PathPattern>() };

function parse(text: string): PathPattern {
  const names = segmentsOf(text);
  const anchor = text.startsWith('/') ? '/' : (names.shift() as string);
  let above = 0;
  for (; anchor === '.' && names[0] === '..'; names.shift()) above++;
  const name = (anchor === '**' ? names[0] : names.at(-1)) ?? '';
  const pieces = name.includes('?') ? [] : name.split('*');
  return { anchor, above, names, needs: pieces[0] || pieces[1] || '' };
}

/** Each pattern is tried on every item, so it is taken apart once. */
export function pathPattern(written: string, ignoresCase: boolean): PathPattern {
  const known = ignoresCase ? parsed.folded : parsed.exact;
  let pattern = known.get(written);
  if (!pattern) {
    pattern = parse(ignoresCase ? foldCase(written) : written);
    known.set(written, pattern);
  }
  return pattern;
}
