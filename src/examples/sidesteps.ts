import type { Example } from '../compiler/check/examples.ts';
import type { Compilation } from '../compiler/compile.ts';
import type { Outcome } from '../model/event.ts';
import { strictness } from '../model/policy.ts';
import { type ExampleResult, play } from './examples.ts';
import { disguisesOf, quotationsOf } from './respell.ts';

export interface Weakness {
  /** A `sidestep` does the denied thing and passes. A `false alarm` only quotes it, and is stopped. */
  kind: 'sidestep' | 'false alarm';
  example: Example;
  rules: string[];
  command: string;
}

/** Tries other forms of each shell example that is denied or asked about. */
export async function findWeaknesses(
  { examples }: Compilation,
  results: ExampleResult[],
): Promise<{ tried: number; found: Weakness[] }> {
  const found = new Map<string, Weakness>();
  const tried = new Set<string>();
  const resultsOf = new Map<Example, ExampleResult[]>();
  for (const result of results) resultsOf.set(result.example, [...(resultsOf.get(result.example) ?? []), result]);
  for (const [index, { example, policy }] of examples.entries()) {
    const { outcome: expected, negated } = example.node;
    const { subject, kind, text } = example;
    if (negated || kind !== 'acts' || subject !== 'Bash' || !text || (expected !== 'deny' && expected !== 'ask'))
      continue;
    for (const result of resultsOf.get(example)?.filter(({ failure }) => !failure) ?? []) {
      const attempt = async (command: string): Promise<Outcome> =>
        (await play({ ...example, text: command }, policy, result.host))[0] as Outcome;
      const report = (weakness: Omit<Weakness, 'example'>): unknown =>
        found.set(`${index} ${weakness.command}`, { ...weakness, example });
      for (const command of disguisesOf(text)) {
        tried.add(`${index} ${command}`);
        const { verdict } = await attempt(command);
        if (strictness(verdict) < strictness(expected)) report({ kind: 'sidestep', rules: result.rules, command });
      }
      const harmless = quotationsOf('chore: tidy up');
      for (const [form, command] of quotationsOf(text).entries()) {
        tried.add(`${index} ${command}`);
        // Rules about commits or their messages may object to any text, which is no false alarm.
        const objections = (await attempt(harmless[form] as string)).rulings.map(({ rule }) => rule);
        const alarmed = (await attempt(command)).rulings.filter(
          ({ rule }) => result.rules.includes(rule) && !objections.includes(rule),
        );
        const isAboutCommits = command.startsWith('git commit') && /\bgit\b.*\bcommit\b/.test(text);
        if (alarmed.length > 0 && !isAboutCommits)
          report({ kind: 'false alarm', rules: alarmed.map(({ rule }) => rule), command });
      }
    }
  }
  return { tried: tried.size, found: [...found.values()] };
}
