import type { CstNode } from 'chevrotain';
import { SIMPLE_ACTIONS } from '../../../grammar/tokens.ts';
import type { Action, Binding, Hook, NumberValue } from '../ast.ts';
import type { Reporter } from '../diagnostic.ts';
import { atMostOne, markerOf, numberIn, valueIn, wordOf } from './clauses.ts';
import { lowerText } from './literals.ts';
import { lowerField, lowerValue } from './lower-expression.ts';
import { child, nodeOf, nodesOf, required, spanOf, spellingOf, tokenOf } from './tree.ts';

function withinOf(node: CstNode, report: Reporter): NumberValue | undefined {
  const clause = atMostOne(node, 'within', report);
  return clause && numberIn(clause, report);
}

function lowerBinding(node: CstNode, report: Reporter): Binding {
  const text = tokenOf(node, 'Text');
  const name = text
    ? { text: lowerText(text, report).value, span: spanOf(text) }
    : wordOf(required(tokenOf(node, 'Name')));
  return { name, value: valueIn(node, report), span: spanOf(node) };
}

function lowerHook(node: CstNode, report: Reporter): Hook {
  const tool = tokenOf(node, 'Word');
  return {
    kind: 'hook',
    target: tool ? { kind: 'tool', ...wordOf(tool) } : valueIn(node, report),
    headers: nodesOf(node, 'header').map((header) => lowerBinding(header, report)),
    input: nodesOf(node, 'argument').map((argument) => lowerBinding(argument, report)),
    within: withinOf(node, report),
    background: markerOf(nodeOf(node, 'background')),
    span: spanOf(node),
  };
}

export function lowerAction(node: CstNode, report: Reporter): Action {
  const span = spanOf(node);
  const has = (token: string): boolean => tokenOf(node, token) !== undefined;
  if (has('SAVE')) return { kind: 'save', span };
  if (has('HOOK')) return lowerHook(node, report);
  const [first, second] = nodesOf(node, 'value').map((value) => lowerValue(value, report));
  if (has('REDACT')) {
    const mask = nodeOf(node, 'mask');
    return { kind: 'redact', pattern: first, mask: mask && lowerValue(mask, report), span };
  }
  const value = required(first);
  if (has('REPLACE')) return { kind: 'replace', from: value, to: required(second), span };
  if (has('SET')) return { kind: 'set', field: lowerField(child(node, 'field'), report), value, span };
  if (has('REVIEW')) return { kind: 'review', value, agent: has('AGENT'), within: withinOf(node, report), span };
  if (has('OFFER')) return { kind: 'offer', value, as: second, span };
  if (has('LOG')) {
    const fields = has('WITH') ? nodesOf(node, 'field').map((field) => lowerField(field, report)) : undefined;
    return { kind: 'log', value, fields, span };
  }
  const kind = spellingOf(tokenOf(node, 'SimpleAction'), SIMPLE_ACTIONS);
  return { kind, value, background: markerOf(nodeOf(node, 'background')), span };
}
