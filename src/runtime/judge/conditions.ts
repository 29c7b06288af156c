import type { Reach, Truth } from '../../model/item.ts';
import type { Condition, Marked, Rule, Test } from '../../model/policy.ts';
import { Pending } from '../machine/facts.ts';
import { truthOf } from './predicates.ts';
import type { Scope } from './scope.ts';
import { isMarked, testSession } from './session.ts';

/** `Pending` when the answer hangs on that fact. */
type Sure = boolean | Pending;

export const opposite = (reach: Reach): Reach => (reach === 'broad' ? 'narrow' : 'broad');

/** Ends at the first answer equal to `decisive`. Otherwise gives the cheapest fact that could still be one. */
function combine(count: number, decisive: boolean, answer: (index: number) => Sure): Sure {
  let cheapest: Pending | undefined;
  for (let index = 0; index < count; index++) {
    const sure = answer(index);
    if (sure === decisive) return decisive;
    if (sure instanceof Pending && (!cheapest || sure.cost < cheapest.cost)) cheapest = sure;
  }
  return cheapest ?? !decisive;
}

/** As `truthOf`, except that approval needs a `runs` pattern's words at the start of the command, exactly as they are. */
export function truthFor(test: Test | Marked, scope: Scope, reach: Reach, approving: boolean): Truth {
  const { item } = scope;
  if (test.op === 'marked') return isMarked(test, scope, reach);
  if ('field' in test && test.field.startsWith('session.')) return testSession(test, scope, reach);
  if (!approving || reach === 'broad' || test.op !== 'runs' || item.kind !== 'command')
    return truthOf(test, scope, reach);
  return test.any.some((pattern) =>
    pattern.every((word, at) => word === item.words[at]?.text || word === item.words[at]?.written),
  );
}

/**
 * Whether a condition is certainly `wanted`. Unknown is neither true nor false, so it is never "certainly" anything,
 * and a fact that could not make the condition certain is never fetched.
 */
function certainly(wanted: boolean, condition: Condition, scope: Scope, reach: Reach, approving: boolean): Sure {
  switch (condition.op) {
    case 'not':
      return certainly(!wanted, condition.of, scope, opposite(reach), approving);
    case 'and':
    case 'or':
      return combine(condition.of.length, (condition.op === 'or') === wanted, (index) =>
        certainly(wanted, condition.of[index] as Condition, scope, reach, approving),
      );
    default: {
      try {
        return truthFor(condition, scope, reach, approving) === wanted;
      } catch (thrown) {
        if (thrown instanceof Pending) return thrown;
        throw thrown;
      }
    }
  }
}

/** A rule applies when `when` is true and no `unless` is. An `allow` also needs every `unless` to be false. */
export function applies({ verb, when, unless = [] }: Rule, scope: Scope): boolean {
  const approving = verb === 'allow';
  const sure = combine(unless.length + 1, false, (index) => {
    if (index === 0) return !when || certainly(true, when, scope, approving ? 'narrow' : 'broad', approving);
    const excuse = unless[index - 1] as Condition;
    if (approving) return certainly(false, excuse, scope, 'broad', true);
    const excused = certainly(true, excuse, scope, 'narrow', false);
    return excused instanceof Pending ? excused : !excused;
  });
  if (sure instanceof Pending) throw sure;
  // The rule holds without its command, which therefore never runs.
  if (scope.output instanceof Pending) scope.output = undefined;
  return sure;
}
