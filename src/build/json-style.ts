import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { gitTopOf } from '../project/checkout.ts';
import { ancestorsOf } from '../project/paths.ts';
import { rawText } from '../project/text.ts';

const indentOf = (hasTabs: boolean, width: unknown): string => (hasTabs ? '\t' : ' '.repeat(Number(width) || 2));

const PRETTIER = ['', '.json', '.json5', '.yaml', '.yml', '.toml', '.js', '.cjs', '.mjs', '.ts'].flatMap((ending) => [
  `.prettierrc${ending}`,
  `prettier.config${ending}`,
]);

/** A setting in any of the notations that these files have. */
const settingIn = (text: string, key: string): string | undefined =>
  new RegExp(`\\b${key}["']?\\s*[:=]\\s*["']?(\\w+)`).exec(text)?.[1];

/** The indentation that a project's formatter wants in a new JSON file. */
export function jsonIndentIn(root: string): string {
  const folders = ancestorsOf(root).filter((folder) => folder.startsWith(gitTopOf(root) ?? root));
  const nearest = (...names: string[]): string =>
    folders.flatMap((folder) => names.map((name) => rawText(join(folder, name)))).find(Boolean) ?? '';
  const manifest = nearest('package.json');
  const biome = nearest('biome.json', 'biome.jsonc');
  if (biome) {
    const { formatter, json } = parse(biome) ?? {};
    const { indentStyle, indentWidth, enabled, useEditorconfig } = { ...formatter, ...json?.formatter };
    if (enabled !== false && (indentStyle || !useEditorconfig)) return indentOf(indentStyle !== 'space', indentWidth);
  }
  const prettier = nearest(...PRETTIER) || JSON.stringify(parse(manifest)?.prettier ?? '');
  const sections = nearest('.editorconfig')
    .split(/^(?=\[)/m)
    .filter((it) => /^\[(\*\]|[^\]]*\bjson\b)/.test(it));
  const editor = sections.reverse().join('');
  const tabs = settingIn(prettier, 'useTabs') ?? settingIn(editor, 'indent_style');
  const width = settingIn(prettier, 'tabWidth') ?? settingIn(editor, 'indent_size');
  if (tabs ?? width) return indentOf(tabs === 'true' || tabs === 'tab', width);
  return /\n([ \t]+)"/.exec(manifest)?.[1] ?? '  ';
}
