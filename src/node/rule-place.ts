import { join } from 'node:path';
import type { StoredRule } from '../model/policy-file.ts';
import { read } from './disk.ts';

/** `file:line`, or just the file if it no longer holds the rule as it was built. */
export function placeOf(rule: StoredRule, all: StoredRule[], root: string): string {
  const { file = '', source } = rule;
  const twins = all.filter((it) => it.file === file && it.source.join('\n') === source.join('\n'));
  const lines = (read(join(root, file)) ?? '').replace(/^\uFEFF/, '').split(/\r\n?|\n/);
  // Only blank space or a comment may follow the statement on its last line.
  const holds = (line: string | undefined, wanted: string): boolean =>
    line?.startsWith(wanted) === true && /^\s*(#|$)/.test(line.slice(wanted.length));
  const starts = [...lines.keys()].filter((at) => source.every((wanted, index) => holds(lines[at + index], wanted)));
  const start = starts[twins.indexOf(rule)];
  return start === undefined ? file : `${file}:${start + 1}`;
}
