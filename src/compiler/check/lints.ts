import type { Act, Condition, Pattern, Rule } from '../../model/policy.ts';
import { testsIn } from '../../model/walk.ts';
import type * as ast from '../ast.ts';
import type { Unit } from '../files.ts';
import { printable } from '../printable.ts';
import { implies, invocationOf, neverApplies } from './logic.ts';
import type { CheckedRule } from './rules.ts';

// Warnings about rules that compile, but do not do what their author will think.

const warn = ({ unit, node }: CheckedRule, code: string, message: string, help?: string): undefined =>
  unit.report.warning(code, (node.when ?? node).span, message, help);

function lintDuplicates(rules: CheckedRule[]): void {
  const seen = new Map<string, CheckedRule>();
  for (const checked of rules) {
    const { name: _name, reason: _reason, ...meaning } = checked.rule;
    const key = JSON.stringify(meaning);
    const earlier = seen.get(key);
    if (!earlier) seen.set(key, checked);
    else if (!checked.unit.packaged)
      warn(checked, 'duplicate-rule', `This rule repeats the one at ${earlier.place}`, 'Remove one of them.');
  }
}

/** The alternatives of a condition, so that each can be looked at alone. */
function branchesOf(condition: Condition | undefined): (Condition | undefined)[] {
  if (condition?.op === 'or') return condition.of.flatMap(branchesOf);
  if (condition?.op === 'runs') return condition.any.map((words) => ({ op: 'runs', any: [words] }));
  return condition?.op === 'path' ? condition.any.map((path) => ({ ...condition, any: [path] })) : [condition];
}

function sharesSubject(approval: Rule, denial: Rule): boolean {
  const denies = (act: Act): boolean =>
    denial.acts?.some((it) => it === act || (it === 'Write' && (act === 'Edit' || act === 'Delete'))) ?? false;
  return !!(
    denial.tools?.includes('*') ||
    approval.acts?.some(denies) ||
    approval.tools?.some((tool) => denial.tools?.includes(tool))
  );
}

function lintApproval(checked: CheckedRule, stricter: CheckedRule[]): void {
  const { rule } = checked;
  const branches = branchesOf(rule.when);
  const winner = stricter.find(
    (other) => sharesSubject(rule, other.rule) && branches.some((it) => implies(it, other.rule.when)),
  );
  if (winner) {
    const { name, verb } = winner.rule;
    const help = `An \`allow\` cuts no hole in ${verb === 'ask' ? 'an' : 'a'} \`${verb}\`. Give that rule an \`unless\`${winner.node.name ? `, or write \`except ${name} when …\`` : ''}.`;
    warn(checked, 'beaten-allow', `The rule \`${name}\` always wins over this`, help);
  }
  const wrapper = branches
    .flatMap((branch) => (branch?.op === 'runs' ? branch.any.map(invocationOf) : []))
    .find(
      ({ args: { operands, program } }) =>
        !program.runner && operands.some(({ role }) => role === 'command' || role === 'script'),
    );
  if (wrapper)
    warn(
      checked,
      'wrapped-allow',
      `A command behind \`${wrapper.program}\` is never approved`,
      'Approve the command by itself.',
    );
}

const testsContent = (rule: Rule, unknown: boolean): boolean =>
  rule.acts !== undefined &&
  testsIn(rule).some(
    (test) => 'field' in test && /^(content|lines)$/.test(test.field) && (test.op === 'unknown') === unknown,
  );

export function lintRules(rules: CheckedRule[]): void {
  lintDuplicates(rules);
  const restrictions = rules.filter(({ rule }) => rule.verb === 'deny' || rule.verb === 'ask');
  const unconditional = restrictions.filter(({ rule }) => !rule.unless);
  const coversUnknown = restrictions.some(({ rule }) => testsContent(rule, true));
  for (const checked of rules.filter(({ unit }) => !unit.packaged)) {
    const { rule } = checked;
    if (neverApplies(rule)) {
      const help = 'The whole condition is judged on one command, file or URL at a time. Did you mean `or`?';
      warn(
        checked,
        'never-applies',
        'This rule can never apply',
        rule.unless ? 'Check it against its `unless`.' : help,
      );
    }
    if (rule.verb === 'allow') lintApproval(checked, unconditional);
    if (!coversUnknown && (rule.verb === 'deny' || rule.verb === 'ask') && testsContent(rule, false)) {
      const help = 'To cover those, add a rule such as `ask Write when path is "…" and content is unknown`.';
      warn(
        checked,
        'unknown-content',
        'A shell write such as `sed -i` or `cp` has unknown content, and would pass this rule',
        help,
      );
    }
  }
}

function regexesIn(node: unknown): ast.Regex[] {
  if (typeof node !== 'object' || node === null) return [];
  return 'kind' in node && node.kind === 'regex' ? [node as ast.Regex] : Object.values(node).flatMap(regexesIn);
}

/** Joiners are left out: emoji and several scripts are written with them. */
const INVISIBLE = /(?:(?![\t\n\r \u200C\u200D])[\p{Cc}\p{Cf}\p{Z}]|(?<=[!-~])[\u200C\u200D](?=[ -~]))+/gu;

export function lintText({ source, file, report }: Unit, backtracks: (pattern: Pattern) => boolean): void {
  for (const { 0: found, index } of source.text.matchAll(INVISIBLE)) {
    if (index === 0 && found === '\uFEFF') continue;
    const code = `U+${found.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;
    const help = `Remove it, or write it as an escape if it is meant${printable(found) === found ? '' : `: \`${printable(found)}\``}.`;
    report.warning(
      'invisible-character',
      { start: index, end: index + found.length },
      `There is an invisible character here (${code})`,
      help,
    );
  }
  for (const regex of regexesIn(file.statements)) {
    if (!backtracks(regex)) continue;
    const help =
      'Avoid a repeated group whose parts can match the same text. A call that hits the time limit is refused.';
    report.warning('slow-regex', regex.span, 'This regex can take exponential time on some texts', help);
  }
}
