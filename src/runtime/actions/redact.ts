import type { Action, Policy } from '../../model/policy.ts';
import type { Places } from '../machine/places.ts';

export type Redaction = Extract<Action, { do: 'redact' }>;

/** Every pattern sees the original text, so one mask neither hides a longer secret from another nor is masked again. */
export function masked(text: string, redactions: Redaction[], _places?: Places): string {
  const spans: { start: number; end: number; mask: string }[] = [];
  for (const { any, mask } of redactions) {
    for (const { source, flags } of any) {
      for (const { 0: match, index } of text.matchAll(new RegExp(source, `${flags}g`))) {
        if (match) spans.push({ start: index, end: index + match.length, mask });
      }
    }
  }
  let [result, done] = ['', 0];
  for (const { start, end, mask } of spans.sort((a, b) => a.start - b.start)) {
    if (start >= done) result += text.slice(done, start) + mask;
    done = Math.max(done, end);
  }
  return result + text.slice(done);
}

/** Masks what any `redact` rule matches, whatever its condition: for messages, logs and reports. */
export function maskerOf({ rules }: Policy, places?: Places): (text: string) => string {
  const redactions = rules.flatMap(({ actions = [] }) => actions.filter((action) => action.do === 'redact'));
  return (text) => masked(text, redactions, places);
}
