import type { Host } from '../hosts/host.ts';
import { checkSettings } from '../hosts/settings-file.ts';
import { displayPath } from '../project/paths.ts';
import { Problem } from '../project/problem.ts';
import { rawText, readText } from '../project/text.ts';
import { jsonIndentIn } from './json-style.ts';
import type { Groups, MergeOptions } from './settings.ts';
import { mergeSettings } from './settings.ts';
import { withoutConflict } from './settings-conflict.ts';
import type { Output } from './write.ts';

const BOM = '\uFEFF';

export const jsonText = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** A host's settings file with these groups as ours. */
export function settingsOutput(
  host: Host,
  path: string,
  root: string,
  groups: Groups,
  isOurs?: MergeOptions['isOurs'],
): Output[] {
  const isRemoval = Object.keys(groups).length === 0;
  // A file that has nothing of ours and gets nothing is not ours to judge.
  if (isRemoval && !/hookrules\.cjs|"hookrules: /.test(rawText(path))) return [];
  const name = displayPath(root, path);
  const indent = name === path ? undefined : jsonIndentIn(root);
  const text = mergeSettings(name, withoutConflict(name, readText(path)), groups, { isOurs, indent });
  if (text && !isRemoval) checkSettings(host, name, JSON.parse(text));
  const mark = rawText(path).startsWith(BOM) ? BOM : '';
  if (mark && !isRemoval && !host.readsByteOrderMark) {
    throw new Problem(
      `${host.title} would ignore all of ${name}, because it starts with a byte order mark`,
      'Save it as UTF-8 without BOM, then run the command again. No file was changed.',
    );
  }
  return [{ path, text: text && mark + text }];
}
