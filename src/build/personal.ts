import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { parseSettings } from '../hosts/settings-file.ts';
import { readText } from '../project/text.ts';
import { findProject, type Project } from './sources.ts';

// Personal rules can be anywhere, so a note beside their script says where. `doctor --user` then works in any folder.

const ORIGIN = z.object({ root: z.string(), paths: z.array(z.string()) });
type Origin = z.infer<typeof ORIGIN>;

export const originFileOf = (script: string): string => join(dirname(script), 'hookrules.origin.json');

export function originOf({ root, entries }: Project): Origin {
  const isOwn = entries.every((entry) => dirname(entry) === join(root, 'rules'));
  // Where all of `rules/` was built, a file that is added there later counts too.
  return { root, paths: isOwn && findProject(root).entries.length === entries.length ? [] : entries };
}

/** The rules that a personal script was built from, if they are still there. */
export function recordedOrigin(script: string): Origin | undefined {
  const file = originFileOf(script);
  const { data } = ORIGIN.safeParse(parseSettings(file, readText(file) ?? '{}'));
  if (!data) return undefined;
  const sources = data.paths.length > 0 ? data.paths : [join(data.root, 'rules')];
  return sources.every((path) => existsSync(path)) ? data : undefined;
}
