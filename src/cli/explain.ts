import { text as readAll } from 'node:stream/consumers';
import { type Scenario, toolInput } from '../compiler/check/examples.ts';
import { kindOf, SUBJECT_NAMES } from '../compiler/check/subjects.ts';
import { didYouMean } from '../compiler/suggest.ts';
import { hosts } from '../hosts/index.ts';
import { type HookEvent, isJson, type Json } from '../model/event.ts';
import type { HostName } from '../model/policy.ts';
import { normalised, portable } from '../runtime/paths.ts';
import { type Explanation, explain as explainCall } from '../trust/explain.ts';
import { decoderOf, payloadOf } from '../trust/scenario.ts';
import { compileRules, reportErrors } from './compiled.ts';
import { type ExitCode, oneLine, print, printJson, UsageError } from './output.ts';

export interface ExplainOptions {
  tool?: string;
  after?: boolean;
  host?: HostName;
  rules?: string[];
  json?: boolean;
}

interface Question {
  payload: Json;
  decoderFor: (host: HostName) => (payload: Json) => HookEvent;
}

const USAGE =
  "Give a command (`hookrules explain 'npm publish'`), a subject and its text (`hookrules explain Read .env`), or a hook's payload on stdin.";

function fromWords(words: string[], { tool, after }: ExplainOptions): Question {
  const [first = ''] = words;
  const isNamed = !tool && /^([A-Z]\w+|mcp__\S+|apply_patch)$/.test(first) && kindOf({ text: first, quoted: false });
  const subject = tool ?? (isNamed ? first : 'Bash');
  const text = words.slice(isNamed ? 1 : 0).join(' ') || undefined;
  const guess = didYouMean(subject, SUBJECT_NAMES);
  const kind = kindOf({ text: subject, quoted: false }) ?? (guess ? undefined : 'tools');
  if (!kind) throw new UsageError(`There is no subject \`${subject}\``, guess);
  const input = kind === 'tools' && text ? toolInput(subject, text) : {};
  if (!input) throw new UsageError(`The input of \`${subject}\` has to be a JSON object`);
  if (kind === 'acts' && !text) throw new UsageError(`\`${subject}\` needs a text to judge`, USAGE);
  const scenario: Scenario = { subject, kind, text, input, given: {}, files: [], commands: [] };
  const cwd = normalised(portable(process.cwd()));
  return {
    payload: payloadOf(scenario),
    decoderFor: (host) => decoderOf(scenario, host, after ? 'after' : 'before', cwd),
  };
}

async function fromStdin(): Promise<Question> {
  const text = process.stdin.isTTY ? '' : await readAll(process.stdin);
  if (!text.trim()) throw new UsageError('There is nothing to explain', USAGE);
  try {
    const given: unknown = JSON.parse(text);
    if (!isJson(given)) throw new Error('it is not a JSON object');
    const payload = { hook_event_name: 'PreToolUse', cwd: process.cwd(), ...given };
    const isCodex = 'turn_id' in given || given.tool_name === 'apply_patch' || given.tool_name === 'view_image';
    const { wire } = hosts[isCodex ? 'codex' : 'claude'];
    wire.decode(payload);
    return { payload, decoderFor: (host) => (raw) => ({ ...wire.decode(raw), host }) };
  } catch (error) {
    throw new UsageError(`The input is not a hook's payload: ${(error as Error).message}`, USAGE);
  }
}

function show({ items, rules, hosts: answers }: Explanation): void {
  print('Items', ...items.map(({ subject, text }) => `  ${subject.padEnd(6)} ${oneLine(text)}`.trimEnd()));
  for (const status of ['matched', 'near'] as const) {
    const reports = rules.filter((report) => report.status === status);
    if (reports.length > 0 || status === 'matched')
      print('', status === 'near' ? 'Nearly matched' : reports.length > 0 ? 'Matched' : 'No rule matched.');
    for (const { verb, rule, place, item, findings } of reports) {
      print(`  ${verb} ${rule}${rule === place ? '' : ` (${place})`} on ${oneLine(item, 100)}`);
      // A match is explained by what holds. A near miss needs both what holds and what does not.
      const telling = findings.filter(({ clause, helps }) => (clause === 'when' ? helps || status === 'near' : !helps));
      for (const { clause, test, value } of telling) print(`    ${clause} ${oneLine(test, 100)}: ${value}`);
    }
  }
  for (const { host, verdict, rulings, effects, notices, answer } of answers) {
    const substitute =
      verdict === 'ask' && answer.stdout.includes('"permissionDecision":"deny"') ? ', answered as deny' : '';
    print('', `${hosts[host].title}: ${verdict === 'pass' ? 'pass (no opinion)' : verdict}${substitute}`);
    for (const { decision, reason, rule } of rulings) print(`  ${decision}: ${oneLine(reason, 400)} [${rule}]`);
    for (const { action, text, rule } of effects) print(`  ${action}: ${oneLine(text)} [${rule}]`);
    for (const notice of notices) print(`  note: ${oneLine(notice)}`);
  }
}

export async function explain(words: string[], options: ExplainOptions): Promise<ExitCode> {
  const isPiped = (words.length === 0 && !options.tool) || words.join() === '-';
  const { payload, decoderFor } = isPiped ? await fromStdin() : fromWords(words, options);
  const compiled = compileRules(options.rules ?? []);
  if (reportErrors(compiled, options.json)) return 1;
  const chosen = options.host ? [options.host] : compiled.compilation.options.hosts;
  const explanation = await explainCall(compiled.compilation, compiled.root, chosen, payload, decoderFor);
  if (options.json) printJson({ ok: true, ...explanation });
  else show(explanation);
  return 0;
}
