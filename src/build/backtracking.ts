import type { Pattern } from '../model/policy.ts';
import { require } from './package.ts';

const MOST_STEPS = 5000;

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
      if (max > 8 && element.type.endsWith('Group') && !/\\[1-9k]/.test(element.raw)) loops.push(`^${element.raw}+$`);
    },
  });
  const options = { caseInsensitive: flags.includes('i'), dotAll: flags.includes('s'), maxSteps: MOST_STEPS };
  return loops.some((loop) => isSafePattern(loop, options).error === 'hitMaxScore');
}
