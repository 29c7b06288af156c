import { ALL_HOSTS, abilitiesOf, EVENT_NAMES, TOOL_NAMES } from '../../hosts/index.ts';
import type { Rule, Verb } from '../../model/policy.ts';
import { ACTS, AFTER_FIELDS, COMMON_FIELDS, isAct, type KnownField } from '../../model/subjects.ts';
import type * as ast from '../ast.ts';
import type { Reporter } from '../diagnostic.ts';
import { nearest } from '../suggest.ts';
import type { Topic } from './context.ts';

export const SUBJECT_NAMES: string[] = [...Object.keys(ACTS), ...TOOL_NAMES, ...EVENT_NAMES];

const OTHER_NAMES: Record<string, string> = {
  Shell: 'Bash',
  Task: 'Agent',
  MultiEdit: 'Edit',
  exec_command: 'Bash',
  spawn_agent: 'Agent',
};

export type SubjectKind = 'acts' | 'tools' | 'events';

export function kindOf({ text, quoted }: Pick<ast.Subject, 'text' | 'quoted'>): SubjectKind | undefined {
  if (!quoted && isAct(text)) return 'acts';
  if (!quoted && EVENT_NAMES.includes(text)) return 'events';
  return quoted || text === '*' || text.startsWith('mcp__') || TOOL_NAMES.includes(text) ? 'tools' : undefined;
}

export function checkSubject(subject: ast.Subject, report: Reporter): SubjectKind | undefined {
  const { text, span } = subject;
  const kind = kindOf(subject);
  if (text.trim() === '') return report.error('unknown-subject', span, "A tool's name cannot be empty");
  if (/^mcp__(?!.*(__.|\*))/.test(text)) {
    return report.error(
      'unknown-subject',
      span,
      `\`${text}\` names no tool`,
      `For all of a server's tools, write \`${text.replace(/_+$/, '')}__*\`.`,
    );
  }
  if (text.startsWith('mcp__') && text.includes('.*')) {
    return report.error(
      'unknown-subject',
      span,
      'A subject is a glob, not a regex',
      `Write \`${text.replaceAll('.*', '*')}\`.`,
    );
  }
  if (kind) return kind;
  const guess = OTHER_NAMES[text] ?? nearest(text, SUBJECT_NAMES);
  const help = guess ? `Did you mean \`${guess}\`?` : `For a tool of that name, put it in quotes: \`"${text}"\`.`;
  return report.error('unknown-subject', span, `There is no subject \`${text}\``, help);
}

export function fieldsOf(subject: Pick<ast.Subject, 'text' | 'quoted'>, isAfter: boolean): KnownField[] {
  const { text } = subject;
  const kind = kindOf(subject);
  if (kind === 'events') return [...new Set(abilitiesOf(text).flatMap(({ fields = [] }) => fields)), ...COMMON_FIELDS];
  return [
    ...(kind === 'acts' && isAct(text) ? ACTS[text].fields : []),
    ...(isAfter ? AFTER_FIELDS : []),
    ...COMMON_FIELDS,
  ];
}

export function topicOf(subjects: ast.Subject[], isAfter: boolean): Topic {
  const known = subjects.filter((subject) => kindOf(subject));
  const fields = new Map(known.map((subject) => [subject.text, new Set(fieldsOf(subject, isAfter))]));
  if (subjects.some((subject) => kindOf(subject) !== 'events')) return { fields };
  const keys = [
    ...subjects.flatMap(({ text }) => abilitiesOf(text).map(({ raw }) => raw)),
    ...ALL_HOSTS.map((it) => it.commonKeys),
  ];
  return { fields, eventKeys: new Set(keys.join(' ').split(' ')) };
}

/** Why a verb does not go with a subject, and what to write instead. */
function mismatch(verb: Verb, name: string, kind: SubjectKind): [string, string] | undefined {
  if (kind !== 'events')
    return verb === 'on'
      ? [`\`on\` is for events, and \`${name}\` is a tool call`, 'Use `before` or `after`.']
      : undefined;
  if (verb === 'before' || verb === 'after')
    return [`\`${verb}\` is for tool calls, and \`${name}\` is an event`, `Write \`on ${name}\`.`];
  if (verb === 'on' || verb === 'warn') return undefined;
  const canBlock = abilitiesOf(name).some(({ blocks }) => blocks);
  if (verb === 'deny')
    return canBlock
      ? undefined
      : [`No host can block \`${name}\``, `To act on it, write \`on ${name}\` or \`warn ${name}\`.`];
  return [
    `\`${verb}\` is for tool calls, and \`${name}\` is an event`,
    canBlock ? 'Use `deny` or `warn`.' : 'Use `warn`.',
  ];
}

export function subjectsOf({ verb, subjects }: ast.Rule, report: Reporter): Pick<Rule, SubjectKind> {
  const found: Partial<Record<SubjectKind, string[]>> = {};
  for (const subject of subjects) {
    const kind = checkSubject(subject, report);
    if (!kind) continue;
    const problem = mismatch(verb, subject.text, kind);
    if (problem) report.error('wrong-subject', subject.span, ...problem);
    found[kind] = [...new Set([...(found[kind] ?? []), subject.text])];
  }
  return found as Pick<Rule, SubjectKind>;
}
