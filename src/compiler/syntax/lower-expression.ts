import type { CstNode, IToken } from 'chevrotain';
import { FIELD } from '../../../grammar/literals.ts';
import { COMPARISONS, TESTS } from '../../../grammar/tokens.ts';
import type { Condition, Field, Reference, Value } from '../ast.ts';
import type { Reporter } from '../diagnostic.ts';
import { lowerCommand, lowerNumber, lowerRegex, lowerText } from './literals.ts';
import { child, isSpelt, nodeOf, nodesOf, quote, required, spanOf, spellingOf, tokenOf, tokensOf } from './tree.ts';

const WHOLE_FIELD = new RegExp(`^${FIELD}$`, 'u');

export const lowerReference = (token: IToken): Reference => ({
  kind: 'reference',
  name: token.image.slice(1),
  span: spanOf(token),
});

export function lowerField(node: CstNode, report: Reporter): Field {
  const span = spanOf(node);
  const argument = tokenOf(node, 'Text');
  if (argument) return { kind: 'field', name: 'flag', argument: lowerText(argument, report).value, span };
  const name = required(tokenOf(node, 'Word')).image;
  if (!WHOLE_FIELD.test(name)) {
    const help = 'A field looks like `path`, `git.branch` or `input.edits[0].text`. Text goes in double quotes.';
    report.error('bad-field', span, `${quote(name)} is not the name of a field`, help);
  }
  return { kind: 'field', name, span };
}

export function lowerValue(node: CstNode, report: Reporter): Value {
  const span = spanOf(node);
  const text = tokenOf(node, 'Text');
  if (text) return lowerText(text, report);
  const regex = tokenOf(node, 'Regex');
  if (regex) return lowerRegex(regex, report);
  const number = tokenOf(node, 'Numeral');
  if (number) return lowerNumber(number, report);
  const truth = tokenOf(node, 'Truth');
  if (truth) return { kind: 'boolean', value: isSpelt(truth, 'true'), span };
  const reference = tokenOf(node, 'Reference');
  if (reference) return lowerReference(reference);
  const list = nodeOf(node, 'list');
  if (list) return { kind: 'list', members: nodesOf(list, 'value').map((member) => lowerValue(member, report)), span };
  const command = lowerCommand(required(tokenOf(node, 'Command')));
  const seconds = tokenOf(node, 'seconds');
  return seconds ? { ...command, within: lowerNumber(seconds, report) } : command;
}

function lowerOperand(node: CstNode, report: Reporter): Condition {
  const span = spanOf(node);
  const negated = nodeOf(node, 'operand');
  if (negated) return { kind: 'not', operand: lowerOperand(negated, report), span };
  const group = nodeOf(node, 'condition');
  if (group) return lowerCondition(group, report);
  const test = tokenOf(node, 'Test');
  if (test) return { kind: spellingOf(test, TESTS), value: lowerValue(child(node, 'value'), report), span };
  const reference = tokenOf(node, 'Reference');
  if (reference) return lowerReference(reference);

  const field = lowerField(child(node, 'field'), report);
  const comparison = nodeOf(node, 'comparison');
  if (!comparison) return field;
  const not = tokenOf(comparison, 'NOT') !== undefined;
  if (tokenOf(comparison, 'UNKNOWN')) return { kind: 'unknown', field, negated: not, span };
  const symbol = tokenOf(comparison, 'Comparison');
  const operator = symbol ? spellingOf(symbol, COMPARISONS) : not ? 'is not' : 'is';
  return { kind: 'compare', field, operator, value: lowerValue(child(comparison, 'value'), report), span };
}

export function lowerCondition(node: CstNode, report: Reporter): Condition {
  const operands = nodesOf(node, 'operand').map((operand) => lowerOperand(operand, report));
  const junctions = tokensOf(node, 'Junction');
  if (junctions.length === 0) return required(operands[0]);
  const kind = spellingOf(junctions[0], ['and', 'or']);
  const other = junctions.find((junction) => !isSpelt(junction, kind));
  if (other) {
    const [first, second] = [kind, other.tokenType.LABEL];
    const help = `Say which you mean: \`(a ${first} b) ${second} c\` or \`a ${first} (b ${second} c)\`.`;
    report.error('mixed-and-or', spanOf(other), 'Mixing `and` with `or` needs parentheses', help);
  }
  return { kind, operands, span: spanOf(node) };
}
