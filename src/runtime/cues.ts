import type { Item } from '../model/item.ts';
import type { Policy, Rule } from '../model/policy.ts';
import type { Case } from './decide.ts';

// Most calls concern no rule. A cue is a few words that must show in a call's items for a rule to apply, so that a
// script can tell without reading the rule. The compiler works them out (compiler/cues.ts).

/** The kinds of item that a rule is about, its cues (`a b|c` is `a` and `b`, or `c`), and the rule as JSON. */
export type CuedRule = [kinds: string, cues: string, json: string];

export interface CuedPolicy {
  failure: Policy['failure'];
  rules: CuedRule[];
  /** The names of the rules that have none of their own, by position. */
  places: Record<number, string>;
}

/** Stands in the text for a command that runs code. */
export const CODE_CUE = '<code>';
/** Never in the text. For tests that only hold where the text is not relied on. */
export const NO_CUE = '<none>';

function textOf(item: Item, { places }: Case): string | undefined {
  if (item.kind === 'command') return item.spellings() + (item.code.length + item.codeFrom.length > 0 ? CODE_CUE : '');
  if (!('path' in item)) return '';
  // These reach paths that they do not spell.
  return item.recursive || item.change === 'move' || item.path.includes('**')
    ? undefined
    : places.namesOf(item).join(' ');
}

/** The rules that might apply to an event. If there is one, those that redact come too, to mask its messages. */
export function shortlist({ failure, rules, places }: CuedPolicy, situation: Case): Policy {
  const texts = new Map<string, string>();
  for (const item of situation.analysis.items) {
    const kind = item.kind === 'event' ? situation.event.name : item.kind;
    const text = textOf(item, situation) ?? '\uFFFF';
    texts.set(kind, (texts.get(kind) ?? '') + text);
    if (item.kind === 'write' && (item.change === 'delete' || item.change === 'move')) texts.set('removal', '');
  }
  if (texts.has('removal')) texts.set('removal', texts.get('write') as string);

  const listed = new Set<number>();
  for (const [kind, written] of texts) {
    // Beyond ASCII, letter case and accents compare in several ways, and unknown parts are there too.
    const text = /[^\0-~]/.test(written) ? undefined : written.toLowerCase();
    const shows = (cue: string): boolean => cue.split(' ').every((word) => text?.includes(word));
    for (let index = 0; index < rules.length; index++) {
      const rule = rules[index] as CuedRule;
      if (rule[0].includes(kind) && (text === undefined || rule[1].split('|').some(shows))) listed.add(index);
    }
  }
  const read = ([, , json]: CuedRule, index: number): Rule[] =>
    listed.has(index) || json.includes('"do":"redact"') ? [{ name: places[index], ...JSON.parse(json) }] : [];
  return { failure, rules: listed.size > 0 ? rules.flatMap(read) : [] };
}
