import { isJson, type Json } from '../../model/event.ts';
import type { Scalar } from '../../model/policy.ts';
import type * as ast from '../ast.ts';
import type { Span } from '../diagnostic.ts';
import type { Unit } from '../files.ts';
import { listed } from '../suggest.ts';
import type { RuleNames } from './amendments.ts';
import { Context } from './context.ts';
import { fieldOf, kindWanted } from './fields.ts';
import type { Names } from './names.ts';
import { checkSubject, fieldsOf, type SubjectKind, topicOf } from './subjects.ts';
import { isList, membersOf, single } from './values.ts';

/** A call or event that is made up, with all the facts that it may use. */
export interface Scenario {
  subject: string;
  kind: SubjectKind;
  text?: string;
  /** A tool's arguments, when the text is a JSON object. */
  input?: Json;
  given: Record<string, Scalar | Scalar[]>;
  files: string[];
  /** Whether commands succeed. `*` in `command` is any text. */
  commands: { command: string; ok: boolean; span: Span }[];
}

export interface Example extends Scenario {
  node: ast.Expect;
  unit: Unit;
}

function addField(scenario: Scenario, fact: ast.Field, value: ast.Value | undefined, context: Context): undefined {
  const field = fieldOf(fact, context);
  const members = value
    ? membersOf(value, context, 'given', ['text', 'number', 'boolean']).map((it) => it.value.value)
    : [true];
  if (!field) return;
  const { name, values } = field;
  const isMany = value !== undefined && isList(value, context);
  const kind = members.map((member) => kindWanted(field, member)).find(Boolean);
  if (name in scenario.given)
    return context.error('bad-example', fact, `\`${name}\` is given twice`, 'Keep one of them.');
  if (kind)
    return context.error(
      'wrong-kind',
      value ?? fact,
      `\`${name}\` is ${kind}`,
      value ? undefined : `Write \`${name} = …\`.`,
    );
  if (isMany && !field.list && field.type !== 'raw' && name !== 'host')
    return context.error('wrong-kind', value, `\`${name}\` is one value, not a list`, 'Write an example for each.');
  if (values && !members.every((member) => values.includes(String(member))))
    return context.error('impossible-value', value ?? fact, `\`${name}\` is one of ${listed(values)}`);
  scenario.given[name] = isMany ? members : (members[0] ?? '');
}

function addGiven(scenario: Scenario, { fact, value }: ast.Given, context: Context): undefined {
  if (fact.kind === 'field') return addField(scenario, fact, value, context);
  // `given exists = "a"` reads as well as `given exists "a"`.
  const [answer] = value
    ? membersOf(value, context, fact.kind, ['boolean', fact.kind === 'exists' ? 'text' : 'command'])
    : [];
  const holds = answer?.value.kind !== 'boolean' || answer.value.value;
  const about = fact.about ?? (answer?.value.kind === 'boolean' ? undefined : value);
  if (fact.kind === 'exists') {
    if (!about) scenario.given.exists = holds;
    else if (holds) scenario.files.push(...membersOf(about, context, 'exists', ['text']).map((it) => it.value.value));
    return;
  }
  const written = about ? membersOf(about, context, fact.kind, ['command']).map((it) => it.value.parts) : [['*']];
  for (const parts of written) {
    const command = parts.map((part) => (typeof part === 'string' ? part : '*')).join('');
    scenario.commands.push({ command, ok: holds === (fact.kind === 'succeeds'), span: fact.span });
  }
}

const TEXT_ARGUMENTS = new Map([
  ['Agent', 'prompt'],
  ['WebSearch', 'query'],
  ['WebFetch', 'url'],
  ...['Bash', 'Monitor', 'PowerShell', 'apply_patch'].map((tool) => [tool, 'command'] as const),
]);

/** The input of a tool that is named by itself. Some take a plain text, and all take a JSON object. */
export function toolInput(tool: string, text: string): Json | undefined {
  const key = TEXT_ARGUMENTS.get(tool);
  if (!text.trimStart().startsWith('{')) return key ? { [key]: text } : undefined;
  try {
    const input: unknown = JSON.parse(text);
    return isJson(input) ? input : undefined;
  } catch {
    return undefined;
  }
}

export function checkExample(node: ast.Expect, unit: Unit, names: Names, rules: RuleNames): Example | undefined {
  const kind = checkSubject(node.subject, unit.report);
  if (node.by) rules.find(node.by, unit);
  if (!kind) return undefined;
  const context = new Context(names, unit, topicOf([node.subject], true));
  context.seen.command = true;
  const subject = node.subject.text;
  const text = node.text && single(node.text, context, 'expect', ['text'])?.value.value;
  const example: Example = { node, unit, subject, kind, text, given: {}, files: [], commands: [] };
  for (const given of node.given) addGiven(example, given, context);

  if (kind === 'acts' && !node.text) {
    const what = { Bash: 'a command', Fetch: 'a URL' }[subject] ?? 'a path';
    context.error(
      'bad-example',
      node.subject,
      `An example of \`${subject}\` needs ${what}`,
      `Put it in quotes after \`${subject}\`.`,
    );
  } else if (kind === 'tools' && node.text && text !== undefined) {
    example.input = toolInput(subject, text);
    if (!example.input && node.outcome !== 'redact') {
      context.error(
        'bad-example',
        node.text,
        "This is not a tool's input",
        'Give a JSON object, or write `given input.name = "…"`.',
      );
    }
  } else if (
    kind === 'events' &&
    node.text &&
    !fieldsOf(node.subject, false).some((it) => ['prompt', 'message', 'path'].includes(it))
  ) {
    context.error(
      'bad-example',
      node.text,
      `\`${subject}\` has no text`,
      'Give parts of its payload instead, as in `given event.source = "compact"`.',
    );
  }
  // Without a path, `given exists` is also about the example's own file.
  if (example.given.exists === true && text && fieldsOf(node.subject, false).includes('path')) example.files.push(text);
  if (node.outcome === 'pass' && (node.by || node.gives)) {
    context.error(
      'bad-example',
      node.by ?? node.gives ?? node,
      '`pass` means that no rule decides, so there is none to name or quote',
    );
  }
  return example;
}
