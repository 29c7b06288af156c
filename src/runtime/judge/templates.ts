import type { Command, FieldName, Template } from '../../model/policy.ts';
import type { KnownField } from '../../model/subjects.ts';
import { fieldInfo, knownField } from '../../model/subjects.ts';
import type { Exit } from '../machine/world.ts';
import { relative } from '../paths/paths.ts';
import { shellQuoted } from '../values/quote.ts';
import { isUnknown, shown } from '../values/unknown.ts';
import { isPathField, readField } from './fields.ts';
import type { Scope } from './scope.ts';

const COMMAND_COST = 2;

export function valuesOf(field: FieldName, scope: Scope): string[] {
  const values = readField(field, scope).map(String);
  return isPathField(field) ? values.slice(0, 1) : values;
}

/** `git.changed` as people write it: from the project root. */
export const fromRoot = (path: string, { places }: Scope): string =>
  path.startsWith('/') ? relative(places.rootFor(path), path) : path;

/** Fills in a template. Unknown parts stay holes. */
export function fill(template: Template, scope: Scope): string {
  const textOf = (field: FieldName): string => {
    const values = valuesOf(field, scope);
    if (field === 'git.changed') return values.map((path) => fromRoot(path, scope)).join(', ');
    return values.join(field === 'args' ? ' ' : ', ');
  };
  return template.map((part) => (typeof part === 'string' ? part : textOf(part.field))).join('');
}

export const message = (template: Template, scope: Scope): string => shown(fill(template, scope));

/** The root of the worktree that an item is in. */
export function workRoot({ item, event, places }: Scope): string {
  const place = 'path' in item ? item.path : item.cwd;
  return places.rootFor(!item.remote && places.isInProject(place) ? place : event.cwd);
}

const isList = (field: FieldName): boolean => fieldInfo(knownField(field) as KnownField).list === true;

/** Runs a rule's command. Values reach `sh` as its arguments, so no value is ever read as shell text. */
export function runRuleCommand({ command, seconds }: Command, scope: Scope): Exit & { text: string } {
  const args: string[] = [];
  let [script, text] = ['', ''];
  for (const part of command) {
    if (typeof part === 'string') {
      script += part;
      text += part;
      continue;
    }
    const found = valuesOf(part.field, scope);
    // An absent value still takes its place, or the arguments after it would shift.
    const values = found.length > 0 || isList(part.field) ? found : [''];
    script += values.map((value) => `"\${${args.push(value)}}"`).join(' ');
    text += values.map((value) => shellQuoted(shown(value))).join(' ');
  }
  const unsafe = args.find((value) => isUnknown(value) || value.startsWith('-'));
  const refusal = unsafe && `was skipped, because a value ${isUnknown(unsafe) ? 'is unknown' : 'looks like an option'}`;
  const [argv, stdin] = [['sh', '-c', script, 'sh', ...args], JSON.stringify(scope.event.payload)];
  const exit = scope.places.facts.run({ argv, cwd: workRoot(scope), stdin, seconds, text }, COMMAND_COST, refusal);
  // As in a shell's `$(…)`, so that `output == "prod"` holds for a printed line.
  return { ...exit, output: exit.output.trimEnd(), text };
}
