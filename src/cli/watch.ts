import { type FSWatcher, watch as watchFolder } from 'node:fs';
import { dirname } from 'node:path';
import { findProject } from '../build/sources.ts';
import { type BuildOptions, buildChecked } from './build.ts';
import { checkRules } from './compiled.ts';
import { type ExitCode, printError, reportProblem } from './output.ts';

/** An editor's save is several events. */
const SETTLE_MS = 80;

/** Builds now and after each change to a rules file, until interrupted. Folders are watched, as saving replaces files. */
export async function watch(paths: string[], options: BuildOptions): Promise<ExitCode> {
  const watchers = new Map<string, FSWatcher>();
  let timer: NodeJS.Timeout | undefined;
  let queue = Promise.resolve();

  const follow = (files: string[]): void => {
    for (const folder of files.map((file) => dirname(file))) {
      if (watchers.has(folder)) continue;
      const watcher = watchFolder(folder, (_, name) => {
        if (name && !name.endsWith('.rules') && !files.some((file) => file.endsWith(name))) return;
        clearTimeout(timer);
        timer = setTimeout(enqueue, SETTLE_MS);
      });
      watchers.set(
        folder,
        watcher.on('error', () => watchers.delete(folder)),
      );
    }
  };
  const rebuild = async (): Promise<void> => {
    try {
      const checked = await checkRules(paths, options.strict);
      follow(checked.compilation.units.map(({ id }) => id));
      await buildChecked(checked, options);
    } catch (error) {
      reportProblem(error, options.json);
    }
    printError('Watching for changes. Press Ctrl-C to stop.');
  };
  const enqueue = (): void => {
    queue = queue.then(rebuild);
  };

  follow(findProject(process.cwd(), paths).entries);
  enqueue();
  await queue;
  return 0;
}
