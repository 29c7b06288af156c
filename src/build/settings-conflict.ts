import { isDeepStrictEqual } from 'node:util';
import { parse } from 'jsonc-parser';
import { Problem } from '../project/problem.ts';
import { sidesOf } from '../runtime/values/conflict.ts';
import { mergeSettings } from './settings.ts';

/** Conflicts whose hunks begin or end at different commas leave a side with one too many or too few. */
function asJson(side: string): string {
  try {
    JSON.parse(side);
    return side;
  } catch {
    return `${JSON.stringify(parse(side) ?? {}, null, /\n([ \t]+)"/.exec(side)?.[1] ?? 2)}\n`;
  }
}

/** A settings file without git's conflict markers, if its two sides differ only in our entries. */
export function withoutConflict(name: string, text: string | undefined): string | undefined {
  const sides = sidesOf(text ?? '')?.map(asJson);
  if (!sides) return text;
  const [ours, theirs] = sides.map((side) => parse(mergeSettings(name, side, {}) ?? '') ?? {});
  if (isDeepStrictEqual(ours, theirs)) return sides[0];
  throw new Problem(
    `${name} has a merge conflict in settings that are not those of hookrules`,
    'Resolve it, keeping either side of the entries of hookrules, then run the command again. No file was changed.',
  );
}
