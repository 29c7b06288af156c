import type { Act, Condition, Rule, Test } from '../model/policy.ts';
import { CODE_CUE, NO_CUE } from '../runtime/cues.ts';
import { nameOf } from '../runtime/paths.ts';
import { programNamed } from '../runtime/programs/index.ts';

/** One of these must show, each with all its words. `undefined` when nothing is certain to. */
type Cues = string[][] | undefined;

const KINDS: Record<Act, string> = {
  Bash: 'command',
  Read: 'read',
  Write: 'write',
  Edit: 'write',
  Delete: 'removal',
  Fetch: 'fetch',
};

/** The longest stretch of a pattern that a match has to spell. */
function literalIn(pattern: string): string[] {
  const stretches = pattern.toLowerCase().match(/[\w.:+@[\]-]+/g) ?? [];
  return stretches
    .filter((it) => !/^\.+$/.test(it))
    .sort((a, b) => b.length - a.length)
    .slice(0, 1);
}

const programIn = (name: string): string[] =>
  literalIn(name).map((word) => (name.toLowerCase().startsWith(word) ? `<${word}` : word));

/** A command's first operand, where that cannot be a cluster of options. */
const operandIn = ([program = '', second = '']: string[]): string[] =>
  /^[a-z][\w:-]*$/.test(second) && !programNamed(nameOf(program))?.dashless ? literalIn(second) : [];

function cuesOfTest(test: Test): Cues {
  if (test.op === 'runs' || test.op === 'mentions') {
    // A variable's value is not among a command's spellings.
    if (test.any.some(([first]) => first?.includes('='))) return undefined;
    const nameIn = test.op === 'runs' ? programIn : literalIn;
    return test.any.map((words) => [...nameIn(nameOf(words[0] ?? '')), ...operandIn(words)]);
  }
  if (!('field' in test)) return undefined;
  const { field, op } = test;
  if (field === 'code' || field === 'code.from' || field === 'sql') return [[CODE_CUE]];
  if ((field === 'recursive' && op === 'present') || (field === 'program' && op === 'unknown')) return [[NO_CUE]];
  const isSpelt = field === 'program' || field === 'path' || field === 'path.name';
  if (!isSpelt || !(op === 'path' || op === 'glob' || op === 'segments' || op === '==')) return undefined;
  return test.any.map((pattern) => (field === 'program' ? programIn : literalIn)(String(pattern)));
}

function cuesOf(condition: Condition): Cues {
  if (condition.op === 'not') return undefined;
  if (!('of' in condition)) {
    const cues = cuesOfTest(condition);
    return cues?.every((words) => words.length > 0) ? cues : undefined;
  }
  const parts = condition.of.map(cuesOf);
  if (condition.op === 'and') return parts.find((cues) => cues !== undefined);
  return parts.includes(undefined) ? undefined : parts.flatMap((cues) => cues ?? []);
}

/** The first two members of a `CuedRule`. They may let too many calls through to the rule, but never too few. */
export function cuesFor({ acts = [], tools, events = [], when }: Rule): [kinds: string, cues: string] {
  const kinds = new Set([...acts.map((act) => KINDS[act]), ...(tools ? ['call'] : []), ...events]);
  const cues = tools || events.length > 0 || !when ? undefined : cuesOf(when);
  return [[...kinds].join(' '), [...new Set(cues?.map((words) => words.join(' ')))].join('|')];
}
