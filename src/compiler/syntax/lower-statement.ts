import type { CstNode, IToken } from 'chevrotain';
import { OUTCOMES, PROBES, VERBS } from '../../../grammar/tokens.ts';
import type { Action, Condition, Expect, Given, Let, Rule, Statement, Subject, Use, Value, Word } from '../ast.ts';
import type { Reporter } from '../diagnostic.ts';
import { lowerText } from './literals.ts';
import { lowerCondition, lowerField, lowerReference, lowerValue } from './lower-expression.ts';
import { child, nodeOf, nodesOf, quote, required, spanOf, spellingOf, tokenOf, tokensOf } from './tree.ts';

const wordOf = (token: IToken): Word => ({ text: token.image, span: spanOf(token) });

const conditionIn = (clause: CstNode, report: Reporter): Condition =>
  lowerCondition(child(clause, 'condition'), report);

const valueIn = (clause: CstNode, report: Reporter): Value => lowerValue(child(clause, 'value'), report);

function lowerRuleName(token: IToken, report: Reporter): Word {
  const character = /[*[]/.exec(token.image)?.[0];
  if (character) {
    const help = 'A name is spelt in full, from letters, digits, `-`, `_`, `.` and `/`.';
    report.error('bad-rule-name', spanOf(token), `A rule's name cannot hold ${quote(character)}`, help);
  }
  return wordOf(token);
}

/** The grammar lets these clauses come in any order, which also lets them repeat. */
function atMostOne(node: CstNode, keyword: string, report: Reporter): CstNode | undefined {
  const [first, second] = nodesOf(node, keyword);
  if (second) {
    report.error('repeated-clause', spanOf(second), `This statement already has a \`${keyword}\``, 'Keep one of them.');
  }
  return first;
}

function lowerSubject(node: CstNode, report: Reporter): Subject {
  const text = tokenOf(node, 'Text');
  if (text) return { text: lowerText(text, report).value, quoted: true, span: spanOf(text) };
  return { ...wordOf(required(tokenOf(node, 'Word'))), quoted: false };
}

function lowerAction(node: CstNode, report: Reporter): Action {
  const span = spanOf(node);
  const [first, second] = nodesOf(node, 'value').map((value) => lowerValue(value, report));
  const value = required(first);
  if (tokenOf(node, 'REPLACE')) return { kind: 'replace', from: value, to: required(second), span };
  if (tokenOf(node, 'SET')) return { kind: 'set', field: lowerField(child(node, 'field'), report), value, span };
  if (tokenOf(node, 'REDACT')) return { kind: 'redact', pattern: value, mask: second, span };
  return { kind: spellingOf(tokenOf(node, 'SimpleAction'), ['say', 'notify', 'run', 'log']), value, span };
}

function lowerRule(node: CstNode, report: Reporter): Rule {
  const label = tokenOf(node, 'Label');
  const verb = required(tokenOf(node, 'Verb'));
  const when = nodeOf(node, 'when');
  const reason = atMostOne(node, 'reason', report);
  return {
    kind: 'rule',
    name: label && lowerRuleName(label, report),
    verb: spellingOf(verb, VERBS),
    verbSpan: spanOf(verb),
    subjects: nodesOf(node, 'subject').map((subject) => lowerSubject(subject, report)),
    when: when && conditionIn(when, report),
    unless: nodesOf(node, 'unless').map((unless) => conditionIn(unless, report)),
    reason: reason && valueIn(reason, report),
    actions: nodesOf(node, 'effect').map((action) => lowerAction(action, report)),
    span: spanOf(node),
  };
}

function lowerUse(node: CstNode, report: Reporter): Use {
  const softening = tokenOf(node, 'Softening');
  const path = lowerText(required(tokenOf(node, 'Text')), report);
  return { kind: 'use', path, as: softening && spellingOf(softening, ['ask', 'warn'] as const), span: spanOf(node) };
}

function lowerLet(node: CstNode, report: Reporter): Let {
  const { name, span } = lowerReference(required(tokenOf(node, 'Reference')));
  return {
    kind: 'let',
    exported: tokenOf(node, 'EXPORT') !== undefined,
    name: { text: name, span },
    value: nodeOf(node, 'condition') ? conditionIn(node, report) : valueIn(node, report),
    span: spanOf(node),
  };
}

function lowerGiven(node: CstNode, report: Reporter): Given {
  const span = spanOf(node);
  const value = nodeOf(node, 'value') && valueIn(node, report);
  const probe = tokenOf(node, 'Probe');
  if (!probe) return { fact: lowerField(child(node, 'field'), report), value, span };
  const about = nodeOf(node, 'about');
  const factSpan = { start: span.start, end: spanOf(about ?? probe).end };
  return {
    fact: { kind: spellingOf(probe, PROBES), about: about && lowerValue(about, report), span: factSpan },
    value,
    span,
  };
}

function lowerExpect(node: CstNode, report: Reporter): Expect {
  const text = tokenOf(node, 'Text');
  const reference = tokenOf(node, 'Reference');
  const given = nodeOf(node, 'given');
  const gives = atMostOne(node, 'gives', report);
  const by = atMostOne(node, 'by', report);
  return {
    kind: 'expect',
    outcome: spellingOf(tokenOf(node, 'Outcome'), OUTCOMES),
    subject: lowerSubject(child(node, 'subject'), report),
    text: text ? lowerText(text, report) : reference && lowerReference(reference),
    given: given ? nodesOf(given, 'fact').map((fact) => lowerGiven(fact, report)) : [],
    gives: gives && lowerText(required(tokenOf(gives, 'Text')), report),
    by: by && lowerRuleName(required(tokenOf(by, 'Name')), report),
    span: spanOf(node),
  };
}

export function lowerStatement(node: CstNode, report: Reporter): Statement {
  const span = spanOf(node);
  const rules = () => tokensOf(node, 'Name').map((name) => lowerRuleName(name, report));
  const reason = () => valueIn(child(node, 'reason'), report);
  switch (node.name) {
    case 'rule':
      return lowerRule(node, report);
    case 'use':
      return lowerUse(node, report);
    case 'let':
      return lowerLet(node, report);
    case 'expect':
      return lowerExpect(node, report);
    case 'except':
      return { kind: 'except', rules: rules(), when: conditionIn(child(node, 'when'), report), reason: reason(), span };
    case 'disable':
      return { kind: 'disable', rules: rules(), reason: reason(), span };
    case 'setting':
      return { kind: 'option', name: wordOf(required(tokenOf(node, 'Word'))), value: valueIn(node, report), span };
    default:
      throw new Error(`No lowering for the statement ${node.name}`);
  }
}
