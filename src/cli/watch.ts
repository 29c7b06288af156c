import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { findProject } from '../build/sources.ts';
import { statementsOf, type Unit } from '../compiler/files.ts';
import { type BuildOptions, buildChecked, isDetached } from './build.ts';
import { checkRules } from './compiled.ts';
import { printError, reportProblem } from './output.ts';

// Polling, because file events stop when git replaces a folder, and never come through some container mounts.
const POLL_MS = 200;

function versionOf(file: string): string {
  try {
    const { ino, size, ctimeMs } = statSync(file);
    return `${ino} ${size} ${ctimeMs}`;
  } catch {
    return 'unreadable';
  }
}

/** A file, and those that it would like to use, since they may be yet to come. */
const filesOf = (unit: Unit): string[] => [
  unit.id,
  ...statementsOf(unit, 'use').map(({ path }) => resolve(dirname(unit.id), path.value)),
];

/** Builds now and after each change to a rules file, until interrupted. */
export async function watch(paths: string[], options: BuildOptions): Promise<never> {
  const entries = (): string[] => findProject(process.cwd(), paths).entries;
  const versions = new Map<string, string>();
  const follow = (files: string[]): void => {
    for (const file of files) if (!versions.has(file)) versions.set(file, versionOf(file));
  };
  const hasChanged = (): boolean => {
    if ([...versions].some(([file, version]) => version !== versionOf(file))) return true;
    try {
      return entries().some((file) => !versions.has(file));
    } catch {
      // The last build has said that there are no rules.
      return false;
    }
  };

  follow(entries());
  for (;;) {
    // Noted before the files are read, so that a change during the build is not lost.
    for (const file of versions.keys()) versions.set(file, versionOf(file));
    try {
      follow(entries());
      const checked = await checkRules(paths, options.strict, isDetached(options));
      follow(checked.compilation.units.flatMap(filesOf));
      await buildChecked(checked, options);
    } catch (error) {
      reportProblem(error, options.json);
    }
    printError('Watching for changes. Press Ctrl-C to stop.');
    while (!hasChanged()) await sleep(POLL_MS);
    // An editor may save in two steps, and an empty file in between would take the guards away.
    await sleep(POLL_MS / 2);
  }
}
