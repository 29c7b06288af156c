import { type Action, type Condition, isDecision, type Rule } from '../../model/policy.ts';
import { testsOf } from '../../model/walk.ts';
import type * as ast from '../ast.ts';
import type { Span } from '../diagnostic.ts';
import { listed } from '../suggest.ts';
import type { Context } from './context.ts';

// The host itself runs a `review` or an MCP hook, so whatever it cannot apply is refused here and never ignored.

const REVIEW_EVENTS = [
  'UserPromptSubmit',
  'PreToolUse',
  'PostToolUse',
  'PostToolUseFailure',
  'PostToolBatch',
  'Stop',
  'SubagentStop',
];

const isHostRun = (action: Action): boolean => action.do === 'review' || 'server' in action;

export const isRunByHost = ({ actions = [] }: Rule): boolean => actions.some(isHostRun);

/** A test of `host` is settled at build time. */
export function checkHostCondition(condition: Condition, node: { span: Span }, context: Context): void {
  if (testsOf(condition).every((test) => (test.op === '==' || test.op === 'glob') && test.field === 'host')) return;
  const help = 'Put the condition into the question or the tool, or use a `hook` with a command or a URL.';
  context.error('host-run', node, 'The host runs this rule, and cannot apply a condition', help);
}

export function checkHostRun(node: ast.Rule, rule: Rule, context: Context): void {
  if (!isRunByHost(rule)) return;
  const { actions = [], when, unless = [] } = rule;
  const refuse = (part: { span: Span } | undefined, message: string, help?: string): undefined =>
    part && context.error('host-run', part, message, help);
  const isReview = actions.some((action) => action.do === 'review');
  if (isReview && isDecision(rule.verb))
    refuse(
      { span: node.verbSpan },
      'A review gives a verdict of its own',
      'Start the rule with `before`, `after` or `on`.',
    );
  if (when && node.when) checkHostCondition(when, node.when, context);
  for (const [index, excuse] of unless.entries()) checkHostCondition(excuse, node.unless[index] ?? node, context);
  const other = node.actions.find((it) => it.kind !== 'review' && !(it.kind === 'hook' && it.target.kind === 'tool'));
  refuse(
    other,
    'The host runs this rule, so it can have no other kind of action',
    'Give this action a rule of its own.',
  );
  refuse(node.frequency, 'The host runs this rule, and cannot count its matches');
  refuse(node.scripts, 'The host runs this rule, and does not look into scripts');
  refuse(node.slash, 'The host runs this rule, and cannot tell one command from another');
  if (isReview && rule.failure === 'deny')
    refuse(node.failure, "A model's verdict always fails open", 'Remove `failure deny`.');
  const events = isReview ? REVIEW_EVENTS : [...REVIEW_EVENTS, 'PermissionRequest'];
  for (const subject of node.subjects.filter(({ quoted }) => !quoted)) {
    if (subject.text === 'Delete')
      refuse(subject, 'The host runs this rule, and cannot tell which commands delete', 'Use `Bash`.');
    else if (rule.events?.includes(subject.text) && !events.includes(subject.text))
      refuse(
        subject,
        `No host runs such a handler at \`${subject.text}\``,
        `They do for tool calls, and at ${listed(events)}.`,
      );
  }
}
