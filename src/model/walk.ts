import type { Condition, FieldName, Rule, Test } from './policy.ts';

export function testsOf(condition: Condition): Test[] {
  if (condition.op === 'not') return testsOf(condition.of);
  return 'of' in condition ? condition.of.flatMap(testsOf) : [condition];
}

/** Every test of a rule, in `when` and in each `unless`. */
export const testsIn = ({ when, unless = [] }: Rule): Test[] => (when ? [when, ...unless] : unless).flatMap(testsOf);

/** The fields that a rule tests, or fills into any of its texts and commands. */
export function fieldsIn(rule: Rule): FieldName[] {
  const inside = (value: unknown): FieldName[] => {
    if (typeof value !== 'object' || value === null) return [];
    return [...('field' in value ? [value.field as FieldName] : []), ...Object.values(value).flatMap(inside)];
  };
  return inside(rule);
}
