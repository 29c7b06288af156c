import type { Rule } from '../model/policy.ts';
import { OUTPUT_FORMAT, type PolicyFile } from '../model/policy-file.ts';
import { bothSides } from './recovery/conflict.ts';
import { placeOf } from './rule-place.ts';

/** Throws unless the text is a policy, or two that git could not merge. */
export function parsePolicy(text: string): { file: PolicyFile; isConflicted: boolean } {
  const isConflicted = text.includes('\n=======');
  const file: PolicyFile = isConflicted ? bothSides(text) : JSON.parse(text.trim());
  if (file.format !== OUTPUT_FORMAT || !Array.isArray(file.rules))
    throw new Error(`policy.json is not in format ${OUTPUT_FORMAT}, which this runtime reads`);
  return { file, isConflicted };
}

/** The stored rules. An unnamed one finds its line when it is first asked for its name. */
export function rulesOf({ rules }: PolicyFile, root = '.'): Rule[] {
  const stored = rules.filter((entry) => typeof entry !== 'string');
  for (const rule of stored) {
    if (rule.name !== undefined) continue;
    let name: string | undefined;
    const get = (): string => {
      name ??= placeOf(rule, stored, root);
      return name;
    };
    Object.defineProperty(rule, 'name', { enumerable: true, get });
  }
  return stored as Rule[];
}
