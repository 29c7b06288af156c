import type { Reach } from '../model/item.ts';
import type { Condition, Rule, Test } from '../model/policy.ts';
import { applies, opposite, truthFor } from '../runtime/judge/conditions.ts';
import type { Scope } from '../runtime/judge/scope.ts';
import { describeTest } from './describe.ts';

/** One test of a rule, and its value for an item. */
export interface Finding {
  clause: 'when' | 'unless';
  test: string;
  value: boolean | 'unknown';
}

/** The way to make a condition true that an item comes closest to. */
interface Way {
  findings: Finding[];
  /** How many of its tests do not hold. */
  misses: number;
  /** Whether one of them shows that the rule is about this very command, file or URL. */
  isTelling: boolean;
}

/** Patterns that say nothing about a path. */
const ANYWHERE = ['/', '~/', './', './**', '/*/*', '~/*'];

function isTelling(test: Test, { item }: Scope, holds: boolean): boolean {
  if ((test.op === 'runs' || test.op === 'mentions') && item.kind === 'command') {
    const head = (words: string[]): string[] => words.filter((word, at) => at === 0 || !word.startsWith('-'));
    return holds || test.any.some((words) => item.tests.runs(head(words), 'broad'));
  }
  if (test.op === 'path') return holds && test.field === 'path' && !test.any.some((it) => ANYWHERE.includes(it));
  return (
    holds && 'any' in test && 'field' in test && /^(command|program|script|url|domain|path\.name)$/.test(test.field)
  );
}

function closest(condition: Condition, clause: Finding['clause'], rule: Rule, scope: Scope, negated = false): Way {
  if (condition.op === 'not') return closest(condition.of, clause, rule, scope, !negated);
  if ('of' in condition) {
    const ways = condition.of.map((operand) => closest(operand, clause, rule, scope, negated));
    if ((condition.op === 'or') !== negated) {
      const rank = (way: Way): number => (way.misses === 0 ? 0 : way.misses + (way.isTelling ? 0 : 0.5));
      return ways.sort((a, b) => rank(a) - rank(b))[0] ?? { findings: [], misses: Infinity, isTelling: false };
    }
    return {
      findings: ways.flatMap(({ findings }) => findings),
      misses: ways.reduce((sum, { misses }) => sum + misses, 0),
      isTelling: ways.some((way) => way.isTelling),
    };
  }
  const approving = rule.verb === 'allow';
  const ofClause: Reach = approving === (clause === 'when') ? 'narrow' : 'broad';
  const truth = truthFor(condition, scope, negated ? opposite(ofClause) : ofClause, approving);
  const value = truth === undefined ? 'unknown' : truth !== negated;
  return {
    findings: [{ clause, test: `${negated ? 'not ' : ''}${describeTest(condition)}`, value }],
    misses: Number(value !== true),
    isTelling: !negated && isTelling(condition, scope, value === true),
  };
}

/**
 * Why a rule applies to an item, or nearly does: an `unless` excuses the item, or the rule is plainly about it and
 * misses by one test. Other rules have nothing to tell.
 */
export function findingsOf(rule: Rule, scope: Scope): { status: 'matched' | 'near'; findings: Finding[] } | undefined {
  const way = closest(rule.when ?? { op: 'and', of: [] }, 'when', rule, scope);
  if (applies(rule, scope)) return { status: 'matched', findings: way.findings };
  // An unknown excuses nothing, but it does withhold an approval.
  const excuses = (rule.unless ?? [])
    .map((excuse) => closest(excuse, 'unless', rule, scope))
    .filter(({ misses, findings }) => (rule.verb === 'allow' ? findings.every(({ value }) => value) : misses === 0));
  const isNamed = scope.item.kind === 'event' || (scope.item.kind === 'call' && !rule.tools?.includes('*'));
  const isNear = way.misses === 0 || (way.misses === 1 && excuses.length === 0 && (way.isTelling || isNamed));
  return isNear ? { status: 'near', findings: [way, ...excuses].flatMap(({ findings }) => findings) } : undefined;
}
