import type { Pattern } from '../model/policy.ts';
import { require } from './package.ts';

/** The search of a sound group ends in a few steps. That of an ambiguous one never ends. */
const MOST_STEPS = 500;

/**
 * Whether a repeated group can match one text in several ways, which is what takes exponential time. Each group is
 * tried alone, since the detector would also report the mere `.*a.*b` of a whole pattern.
 */
export function backtracks({ source, flags }: Pattern): boolean {
  if (!/\)[*+{]/.test(source)) return false;
  const { visitRegExpAST, RegExpParser } =
    require('@eslint-community/regexpp') as typeof import('@eslint-community/regexpp');
  const { isSafePattern } = require('redos-detector') as typeof import('redos-detector');
  const loops: string[] = [];
  visitRegExpAST(new RegExpParser().parsePattern(source), {
    onQuantifierEnter({ element, max }) {
      // The detector cannot follow a back reference out of its pattern, and does not know that `\b` limits a match.
      if (max > 8 && element.type.endsWith('Group') && !/\\[1-9kb]/.test(element.raw)) loops.push(`^${element.raw}+$`);
    },
  });
  const options = { caseInsensitive: flags.includes('i'), dotAll: flags.includes('s'), maxSteps: MOST_STEPS };
  return loops.map((loop) => isSafePattern(loop, options)).some(({ safe, trails }) => !safe && trails.length > 0);
}
