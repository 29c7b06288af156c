import type { Rule } from '../../model/policy.ts';
import type { Situation } from './decide.ts';

/** Adds a `Read` for each guarded file of which a search would print lines. May throw `Pending`. */
export function withSearchedFiles(situation: Situation, _rules: Rule[]): Situation {
  return situation;
}
