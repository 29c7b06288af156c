import type { Condition } from '../../model/policy.ts';
import type * as ast from '../ast.ts';
import { closureOf, type Unit } from '../files.ts';
import { didYouMean } from '../suggest.ts';
import { fixedText } from './actions.ts';
import { conditionOf, oppositeOf } from './conditions.ts';
import { Context } from './context.ts';
import type { Names } from './names.ts';
import { type CheckedRule, stanceOf, textOf } from './rules.ts';

/** An `except` on one rule, or without a condition, a `disable`. */
export interface Amendment {
  unit: Unit;
  target: CheckedRule;
  unless?: Condition;
  text: string;
}

/** The rules that have names. */
export class RuleNames {
  private readonly rules = new Map<string, CheckedRule>();

  constructor(
    rules: CheckedRule[],
    private readonly units: Unit[],
  ) {
    for (const checked of rules) {
      const { name } = checked.node;
      const earlier = name && this.rules.get(name.text);
      if (earlier)
        checked.unit.report.error(
          'duplicate-name',
          name.span,
          `There is already a rule \`${name.text}\`, at ${earlier.place}`,
          'Rename one of them.',
        );
      else if (name) this.rules.set(name.text, checked);
    }
  }

  find({ text, span }: ast.Word, from: Unit): CheckedRule | undefined {
    const found = this.rules.get(text);
    if (found || this.units.some(({ file }) => file.brokenNames.includes(text))) return found;
    const names = [...this.rules.keys()];
    const inFull = names.find((name) => name.endsWith(`/${text}`));
    const help = inFull
      ? `Names are spelt in full: \`${inFull}\`.`
      : (didYouMean(text, names) ??
        '`hookrules check --json` lists the rules. To name your own, start it with `name:`.');
    return from.report.error('unknown-rule', span, `There is no rule \`${text}\``, help);
  }
}

export function checkAmendment(
  node: ast.Except | ast.Disable,
  unit: Unit,
  names: Names,
  rules: RuleNames,
): Amendment[] {
  const context = new Context(names, unit);
  if (fixedText(node.reason, context, 'reason')?.trim() === '')
    context.error('no-reason', node.reason, 'This reason is empty', 'Tell the next reader why.');
  return node.rules.flatMap((word) => {
    const target = rules.find(word, unit);
    if (!target) return [];
    if (unit.packaged && !closureOf([unit]).includes(target.unit)) {
      context.error('foreign-rule', word, 'A package can weaken only the rules that it brings itself');
      return [];
    }
    const stance = oppositeOf(stanceOf(target.rule.verb));
    const unless =
      node.kind === 'except' ? conditionOf(node.when, new Context(names, unit, target.topic), stance) : undefined;
    return { unit, target, unless, text: textOf(unit, node) };
  });
}
