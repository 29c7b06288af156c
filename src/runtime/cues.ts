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

/** A test of whether a text shows one of a rule's cues. */
function showingIn(written: string): (cues: string) => boolean {
  // Beyond ASCII, letter case and accents compare in several ways, and unknown parts are there too.
  if (/[^\0-~]/.test(written)) return () => true;
  const text = written.toLowerCase();
  const shows = (cue: string): boolean => cue.split(' ').every((word) => text.includes(word));
  return (cues) => cues.split('|').some(shows);
}

/** An approval is of the whole call, so one command that no `allow` is about rules it out. */
function mayApprove(rules: CuedRule[], situation: Case): boolean {
  const cues = rules.flatMap((rule) => (rule[2].includes('"verb":"allow"') ? rule[1] : []));
  return situation.analysis.items.every(
    (item) => item.kind !== 'command' || item.derived || cues.some(showingIn(textOf(item, situation) as string)),
  );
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
  for (const [kind, text] of texts) {
    const shows = showingIn(text);
    for (let index = 0; index < rules.length; index++) {
      const rule = rules[index] as CuedRule;
      if (rule[0].includes(kind) && shows(rule[1])) listed.add(index);
    }
  }
  const read = (rule: CuedRule, index: number): Rule[] =>
    listed.has(index) || rule[2].includes('"do":"redact"') ? [{ name: places[index], ...JSON.parse(rule[2]) }] : [];
  const found = listed.size > 0 ? rules.flatMap(read) : [];
  const onlyApproves = ({ verb, actions }: Rule): boolean => verb === 'allow' && !actions;
  return {
    failure,
    rules: found.some(onlyApproves) && !mayApprove(rules, situation) ? found.filter((it) => !onlyApproves(it)) : found,
  };
}
