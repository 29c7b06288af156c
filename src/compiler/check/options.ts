import { z } from 'zod';
import { HOSTS } from '../../model/policy.ts';
import { statementsOf, type Unit } from '../files.ts';
import { didYouMean } from '../suggest.ts';
import { Context } from './context.ts';
import type { Names } from './names.ts';
import { isList, membersOf } from './values.ts';

const host = z.enum(HOSTS);

const SCHEMA = z.object({
  hosts: z.union([z.array(host).min(1), host.transform((name) => [name])]).default([...HOSTS]),
  failure: z.enum(['deny', 'pass']).default('deny'),
  /** Whether shell rules also cover a Claude Code skill's inline commands. */
  skills: z.boolean().default(true),
});

export type Options = z.infer<typeof SCHEMA>;

export const OPTION_FORMS: Record<keyof Options, string> = {
  hosts: '`["claude"]`, `["codex"]` or `["claude", "codex"]`',
  failure: '`"deny"` or `"pass"`',
  skills: '`true` or `false`',
};

export function checkOptions(units: Unit[], names: Names): Options {
  const chosen = new Map<string, unknown>();
  for (const unit of units) {
    const context = new Context(names, unit, { fields: new Map() });
    for (const node of statementsOf(unit, 'option')) {
      const name = node.name.text;
      const members = membersOf(node.value, context, name, ['text', 'boolean']).map(({ value }) => value.value);
      const value = isList(node.value, context) ? members : (members[0] ?? null);
      if (unit.packaged)
        context.error('packaged-option', node, 'A package cannot set options', "Only a project's own rules may.");
      else if (!Object.hasOwn(OPTION_FORMS, name)) {
        const known = Object.keys(OPTION_FORMS);
        context.error(
          'unknown-option',
          node.name,
          `There is no option \`${name}\``,
          didYouMean(name, known) ?? `The options are ${known.join(', ')}.`,
        );
      } else if (!SCHEMA.safeParse({ [name]: value }).success) {
        context.error('bad-option', node.value, `\`${name}\` is ${OPTION_FORMS[name as keyof Options]}`);
      } else if (chosen.has(name) && String(chosen.get(name)) !== String(value)) {
        context.error('bad-option', node, `\`${name}\` is already set to something else`, 'Keep one of the two.');
      } else chosen.set(name, value);
    }
  }
  const options = SCHEMA.parse(Object.fromEntries(chosen));
  return { ...options, hosts: HOSTS.filter((name) => options.hosts.includes(name)) };
}
