import type { Condition, FieldName, Rule, Template, Test } from './policy.ts';

export function testsOf(condition: Condition): Test[] {
  if (condition.op === 'not') return testsOf(condition.of);
  return 'of' in condition ? condition.of.flatMap(testsOf) : [condition];
}

/** Every test of a rule, in `when` and in each `unless`. */
export const testsIn = ({ when, unless = [] }: Rule): Test[] => (when ? [when, ...unless] : unless).flatMap(testsOf);

/** The fields that a rule tests or quotes in its reason. */
export function fieldsIn(rule: Rule): FieldName[] {
  const quoted = (template: Template = []): FieldName[] =>
    template.flatMap((part) => (typeof part === 'string' ? [] : part.field));
  return [...testsIn(rule).flatMap((test) => ('field' in test ? test.field : [])), ...quoted(rule.reason)];
}
