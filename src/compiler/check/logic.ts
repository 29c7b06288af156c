import type { Condition, Rule, Test } from '../../model/policy.ts';
import { fieldInfo, knownField } from '../../model/subjects.ts';
import { segmentsOf } from '../../runtime/paths.ts';
import { Invocation } from '../../runtime/shell/invocation.ts';
import { hasWildcard, matchSegments, matchWildcard } from '../../runtime/wildcard.ts';

// Reasoning about conditions. Both questions answer "yes" only when it is certain.

export const invocationOf = (words: string[]): Invocation =>
  new Invocation(
    { cwd: '/' },
    words.map((text) => ({ text })),
    undefined,
    false,
  );

function pathWithin(inner: string, outer: string): boolean {
  const [[innerAnchor, ...below], [outerAnchor, ...above]] = [inner.split('/'), outer.split('/')];
  if (outerAnchor !== '**' && innerAnchor !== outerAnchor) return false;
  const pattern = [...(outerAnchor === '**' ? ['**'] : []), ...segmentsOf(above.join('/')), '**'];
  return matchSegments(pattern, below);
}

function testImplies(a: Test, b: Test): boolean {
  if (JSON.stringify(a) === JSON.stringify(b)) return true;
  if (a.op === 'runs' && (b.op === 'runs' || b.op === 'mentions')) {
    const { op } = b;
    return (
      a.any.length > 0 &&
      a.any.every((words) =>
        b.any.some((it) => (op === 'mentions' || it[0] === words[0]) && invocationOf(words)[op](it, 'narrow')),
      )
    );
  }
  if (a.op === 'runs' && b.op === 'has')
    return a.any.length > 0 && a.any.every((words) => b.any.some((it) => invocationOf(words).has(it, 'narrow')));
  if (!('field' in a && 'field' in b && 'any' in a && 'any' in b) || a.field !== b.field || a.any.length === 0)
    return false;
  if (a.op === 'path' && b.op === 'path')
    return a.any.every((inner) => b.any.some((outer) => pathWithin(inner, outer)));
  if ((a.op !== '==' && a.op !== 'glob') || (b.op !== '==' && b.op !== 'glob')) return false;
  return a.any.every((value) =>
    b.any.some((it) => (b.op === 'glob' ? matchWildcard(String(it), String(value)) : it === value)),
  );
}

/** Whether `b` is true whenever `a` is. A condition that is left out is always true. */
export function implies(a: Condition | undefined, b: Condition | undefined): boolean {
  if (!b || !a) return !b;
  if (b.op === 'and') return b.of.every((part) => implies(a, part));
  if (a.op === 'or') return a.of.length > 0 && a.of.every((part) => implies(part, b));
  if (b.op === 'or' && b.of.some((part) => implies(a, part))) return true;
  if (a.op === 'and') return a.of.some((part) => implies(part, b));
  if (a.op === 'not' || b.op === 'not') return a.op === 'not' && b.op === 'not' && implies(b.of, a.of);
  return !('of' in a) && !('of' in b) && testImplies(a, b);
}

const hasOneValue = (field: string): boolean => {
  const known = knownField(field);
  return known !== undefined && !fieldInfo(known).list && fieldInfo(known).type !== 'raw';
};

const exactValues = (test: Test): string[] | undefined =>
  test.op === '==' || (test.op === 'glob' && !test.any.some(hasWildcard)) ? test.any.map(String) : undefined;

function exclude(a: Condition, b: Condition): boolean {
  if (b.op === 'not') return implies(a, b.of);
  if ('of' in a || 'of' in b) return false;
  if (a.op === 'runs' && b.op === 'runs') {
    const differ = (x: string[], y: string[]): boolean => {
      const [p, q] = [invocationOf(x), invocationOf(y)];
      const [first, second] = [p.args.operands[0]?.key, q.args.operands[0]?.key];
      return p.program !== q.program || (first !== undefined && second !== undefined && first !== second);
    };
    return a.any.every((x) => b.any.every((y) => differ(x, y)));
  }
  if (!('field' in a && 'field' in b) || a.field !== b.field) return false;
  if ((a.op === '>' || a.op === '>=') && (b.op === '<' || b.op === '<=')) {
    const [low, high] = [Math.min(...a.any.map(Number)), Math.max(...b.any.map(Number))];
    return low > high || (low === high && (a.op === '>' || b.op === '<'));
  }
  if (a.op === 'path' && b.op === 'path') {
    const extensions = (patterns: string[]): (string | undefined)[] =>
      patterns.map((it) => /^\*\*\/\*\.(\w+)$/.exec(it)?.[1]);
    return extensions(a.any).every((x) => x && extensions(b.any).every((y) => y && x !== y));
  }
  const [x, y] = [exactValues(a), exactValues(b)];
  return hasOneValue(a.field) && x !== undefined && y !== undefined && !x.some((value) => y.includes(value));
}

const conjuncts = (condition: Condition): Condition[] =>
  condition.op === 'and' ? condition.of.flatMap(conjuncts) : [condition];

function isImpossible(condition: Condition): boolean {
  if (condition.op === 'or') return condition.of.every(isImpossible);
  if (condition.op !== 'and') return 'any' in condition && condition.any.length === 0;
  const parts = conjuncts(condition);
  return parts.some(isImpossible) || parts.some((a) => parts.some((b) => a !== b && exclude(a, b)));
}

export const neverApplies = ({ when, unless = [] }: Rule): boolean =>
  (when !== undefined && isImpossible(when)) || unless.some((excuse) => implies(when, excuse));
