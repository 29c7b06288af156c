import { existsSync, realpathSync } from 'node:fs';
import { dirname, relative, sep } from 'node:path';

/** A path as messages and scripts show it: from the project, with `/`. */
export const shownPath = (root: string, path: string): string => relative(root, path).split(sep).join('/');

export const realPath = (path: string): string => (existsSync(path) ? realpathSync(path) : path);

export const displayPath = (root: string, path: string): string =>
  path.startsWith(root + sep) ? shownPath(root, path) : path;

/** This folder and those above it. */
export const ancestorsOf = (folder: string): string[] => [
  folder,
  ...(dirname(folder) === folder ? [] : ancestorsOf(dirname(folder))),
];
