import type { HookEvent } from '../model/event.ts';
import type { World } from '../runtime/machine/world.ts';
import { absolute, childOf, normalised, portable } from '../runtime/paths/paths.ts';
import { LIMITS, LimitError } from '../runtime/values/limits.ts';
import { Disk, ignoresCase } from './disk.ts';
import type { Engine } from './engine.ts';
import { run } from './process.ts';

/** Nothing in a mod can stop a step that is running. The host ends one that hangs, and `.catch` then refuses. */
function stopwatch(): World['bounded'] {
  let left = LIMITS.time.most * 1000;
  return (step) => {
    if (left < 0) throw new LimitError('time');
    const start = Date.now();
    try {
      return step();
    } finally {
      left -= Date.now() - start;
    }
  };
}

export type WorldMaker = (engine: Engine, event: HookEvent) => World;

/** Makes the world of each event. What cannot change in a session is asked for once. */
export async function modWorlds(first: Engine): Promise<WorldMaker> {
  const home = normalised(portable((await first.env.HOME?.()) || (await first.env.USERPROFILE?.()) || '/'));
  // A mod that a project keeps among its skills belongs to that project.
  const owner = /^(.+)\/\.claude\/skills\/[^/]+$/.exec(portable(first.folder))?.[1];
  const root = owner === home ? undefined : owner;
  const foldsCase = await ignoresCase(first, root ?? portable(await first.cwd()));
  return (engine, { cwd, call }) => {
    const named = call?.use && 'path' in call.use ? [absolute(cwd, call.use.path)] : [];
    const disk = new Disk(engine, [home, childOf(root ?? cwd, '.git'), ...named]);
    return {
      root,
      home,
      env: (name) => (Object.hasOwn(engine.env, name) ? engine.env[name]?.() : undefined),
      ignoresCase: () => foldsCase,
      entry: (path) => disk.entry(path),
      list: (folder) => disk.list(folder),
      read: (file) => disk.read(file),
      run: (process) => run(engine, process).finally(() => disk.forget()),
      bounded: stopwatch(),
    };
  };
}
