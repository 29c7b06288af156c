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

/** What is asked of the host once for each prompt, and not for each call. */
export interface Machine {
  /** Where the guard keeps things. */
  stateFolder: string;
  worldFor(engine: Engine, event: Pick<HookEvent, 'cwd' | 'call'>): World;
}

export async function machineOf(first: Engine): Promise<Machine> {
  const named = Object.entries(first.env).map(async ([name, get]) => [name, await get()] as const);
  const variables = new Map(await Promise.all(named));
  const pathIn = (name: string): string | undefined =>
    variables.get(name) && normalised(portable(variables.get(name) ?? ''));
  const home = pathIn('HOME') || pathIn('USERPROFILE') || '/';
  // A mod that a project keeps among its skills belongs to that project.
  const owner = /^(.+)\/\.claude\/skills\/[^/]+$/.exec(portable(first.folder))?.[1];
  const root = owner === home ? undefined : owner;
  const foldsCase = await ignoresCase(first, root ?? portable(await first.cwd()));
  const worldFor: Machine['worldFor'] = (engine, { cwd, call }) => {
    const named = call?.use && 'path' in call.use ? [absolute(cwd, call.use.path)] : [];
    const disk = new Disk(engine, [home, childOf(root ?? cwd, '.git'), ...named]);
    return {
      root,
      home,
      env: (name) => variables.get(name),
      ignoresCase: () => foldsCase,
      entry: (path) => disk.entry(path),
      list: (folder) => disk.list(folder),
      read: (file) => disk.read(file),
      run: (process) => run(engine, process).finally(() => disk.forget()),
      bounded: stopwatch(),
    };
  };
  return { stateFolder: childOf(pathIn('CLAUDE_CONFIG_DIR') || childOf(home, '.claude'), 'hookrules'), worldFor };
}
