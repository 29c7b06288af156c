import { isJson, type Json } from '../../model/event.ts';
import type { Scalar } from '../../model/policy.ts';
import type * as ast from '../ast.ts';
import type { Unit } from '../files.ts';
import type { RuleNames } from './amendments.ts';
import { Context } from './context.ts';
import { checkField } from './fields.ts';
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
  commands: { command: string; ok: boolean }[];
}

export interface Example extends Scenario {
  node: ast.Expect;
  unit: Unit;
}

function addGiven(scenario: Scenario, { fact, value }: ast.Given, context: Context): void {
  if (fact.kind === 'field') {
    const field = checkField(fact, context);
    const members = value
      ? membersOf(value, context, 'given', ['text', 'number', 'boolean']).map((it) => it.value.value)
      : [true];
    if (field?.values && !members.every((member) => field.values?.includes(String(member)))) {
      context.error(
        'impossible-value',
        value ?? fact,
        `\`${field.name}\` is one of ${field.values.map((it) => `\`${it}\``).join(', ')}`,
      );
    }
    if (field) scenario.given[field.name] = value && isList(value, context) ? members : (members[0] ?? '');
    return;
  }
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
    scenario.commands.push({ command, ok: holds === (fact.kind === 'succeeds') });
  }
}

/** The input of a tool that is named by itself. Some take a plain text, and all take a JSON object. */
export function toolInput(tool: string, text: string): Json | undefined {
  const key = {
    Agent: 'prompt',
    WebSearch: 'query',
    WebFetch: 'url',
    Monitor: 'command',
    PowerShell: 'command',
    apply_patch: 'command',
  }[tool];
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
    if (node.outcome !== 'redact')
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
    context.error('bad-example', node.text, `\`${subject}\` has no text`, 'Describe it with `given event.name = "…"`.');
  }
  if (node.outcome === 'pass' && (node.by || node.gives)) {
    context.error(
      'bad-example',
      node.by ?? node.gives ?? node,
      '`pass` means that no rule decides, so there is none to name or quote',
    );
  }
  return example;
}
