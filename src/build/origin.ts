import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { parseSettings } from '../hosts/settings-file.ts';
import { shownPath } from '../project/paths.ts';
import { readText } from '../project/text.ts';
import { jsonText } from './settings-output.ts';
import { findProject, type Project } from './sources.ts';
import type { Output } from './write.ts';

// The rules of a personal or local guard, a plugin or a mod can be anywhere, so a note beside it tells `doctor` where.

const ORIGIN = z.object({ format: z.literal(1).default(1), root: z.string(), paths: z.array(z.string()) });

export interface Origin {
  root: string;
  paths: string[];
}

export const originFileOf = (script: string): string => join(dirname(script), 'hookrules.origin.json');

/** With `isShared`, the note may be committed, and so names no path of this machine. */
export function originOutput(script: string, { root, entries }: Project, isShared = false): Output {
  const isOwn = entries.every((entry) => dirname(entry) === join(root, 'rules'));
  // Where all of `rules/` was built, a file that is added there later counts too.
  const paths = isOwn && findProject(root).entries.length === entries.length ? [] : entries;
  const origin = isShared
    ? { root: shownPath(dirname(script), root), paths: paths.map((path) => shownPath(root, path)) }
    : { root, paths };
  return { path: originFileOf(script), text: jsonText({ format: 1, ...origin }) };
}

/** The rules that a guard was built from, if they are still there. */
export function recordedOrigin(script: string): Origin | undefined {
  const file = originFileOf(script);
  const { data } = ORIGIN.safeParse(parseSettings(file, readText(file) ?? '{}'));
  if (!data) return undefined;
  const root = resolve(dirname(script), data.root);
  const paths = data.paths.map((path) => resolve(root, path));
  return (paths.length > 0 ? paths : [join(root, 'rules')]).every((path) => existsSync(path))
    ? { root, paths }
    : undefined;
}
