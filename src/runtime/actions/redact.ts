import type { Action, Policy } from '../../model/policy.ts';

export type Redaction = Extract<Action, { do: 'redact' }>;

export function masked(text: string, redactions: Redaction[]): string {
  let result = text;
  for (const { any, mask } of redactions) {
    for (const { source, flags } of any) {
      result = result.replace(new RegExp(source, `${flags}g`), (match) => match && mask);
    }
  }
  return result;
}

/** Masks what any `redact` rule matches, whatever its condition: for messages, logs and reports. */
export function maskerOf({ rules }: Policy): (text: string) => string {
  const redactions = rules.flatMap(({ actions = [] }) => actions.filter((action) => action.do === 'redact'));
  return (text) => masked(text, redactions);
}
