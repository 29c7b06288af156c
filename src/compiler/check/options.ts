import { z } from 'zod';
import { HOSTS } from '../../model/policy.ts';
import type * as ast from '../ast.ts';
import type { Unit } from '../files.ts';
import { didYouMean, listed } from '../suggest.ts';
import { Context } from './context.ts';
import type { Names } from './names.ts';
import { flatten, isList } from './values.ts';

const host = z.enum(HOSTS);

const SCHEMA = z.object({
  hosts: z
    .union([z.array(host).min(1), host])
    .transform((names) => HOSTS.filter((name) => names.includes(name)))
    .default([...HOSTS]),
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

/** Checks one `option` line, and adds it to those chosen so far. */
export function checkOption(node: ast.Option, unit: Unit, names: Names, chosen: Partial<Options>): undefined {
  const context = new Context(names, unit);
  const name = node.name.text as keyof Options;
  if (unit.packaged)
    return context.error('packaged-option', node, 'A package cannot set options', "Only a project's own rules may.");
  if (!Object.hasOwn(OPTION_FORMS, name)) {
    const known = Object.keys(OPTION_FORMS);
    const help = didYouMean(name, known) ?? `The options are ${listed(known)}.`;
    return context.error('unknown-option', node.name, `There is no option \`${name}\``, help);
  }
  const members = flatten(node.value, context).map(({ value }) => (value.kind === 'regex' ? null : value.value));
  const written = isList(node.value, context) ? members : members[0];
  // An undefined name has been reported already.
  if (written === undefined) return;
  const value = SCHEMA.safeParse({ [name]: written }).data?.[name];
  if (value === undefined)
    return context.error('bad-option', node.value, `\`${name}\` has to be ${OPTION_FORMS[name]}`);
  if (name in chosen && String(chosen[name]) !== String(value))
    return context.error('bad-option', node, `\`${name}\` is already set to something else`, 'Keep one of the two.');
  Object.assign(chosen, { [name]: value });
}

export const withDefaults = (chosen: Partial<Options>): Options => SCHEMA.parse(chosen);
