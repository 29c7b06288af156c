import { LIMITS, LimitError } from '../runtime/limits.ts';
import { childOf, folderOf, nameOf, normalised, portable } from '../runtime/paths.ts';
import type { Entry, Exit, Process, World } from '../runtime/world.ts';
import { type Engine, LONGEST_COMMAND_SECONDS, type Stat } from './engine.ts';

const native = (path: string): string => path.replace(/^\/(?=\w:\/)/, '');

const messageOf = (error: unknown): string => String((error as Error).message);

/** What the system refuses counts as not there, as in a hook. Any other failure is the guard's own. */
function absent(error: unknown): undefined {
  if (/ failed: E[A-Z]+$| refused: a network location/.test(messageOf(error))) return undefined;
  throw error;
}

const plainEntry = ({ kind }: Stat): Entry => ({ kind: kind === 'dir' ? 'folder' : 'file' });

async function entryAt(engine: Engine, path: string): Promise<Entry | undefined> {
  const stat = await engine.stat(native(path)).catch(absent);
  if (!stat?.isLink) return stat && plainEntry(stat);
  // The host does not say where a link to nothing points, although a write would go there.
  const target = stat.realPath ?? (await engine.run(['readlink', native(path)], {})).stdout.replace(/\n$/, '');
  return target ? { kind: 'link', target } : { kind: 'file' };
}

async function ignoresCase(engine: Engine, folder: string): Promise<boolean> {
  const name = nameOf(folder);
  const turned = childOf(folderOf(folder), name === name.toUpperCase() ? name.toLowerCase() : name.toUpperCase());
  if (turned === folder) return folder !== '/' && ignoresCase(engine, folderOf(folder));
  const [one, other] = await Promise.all([folder, turned].map((path) => engine.stat(native(path)).catch(absent)));
  return other !== undefined && other.version === one?.version;
}

async function run(engine: Engine, { argv, cwd, stdin, seconds, quiet }: Process): Promise<Exit> {
  const timeoutMs = Math.min(seconds, LONGEST_COMMAND_SECONDS) * 1000;
  try {
    const { exitCode, stdout, stderr } = await engine.run(argv, { cwd: native(cwd), stdin, timeoutMs });
    if (exitCode === 126 || exitCode === 127) return { output: '', trouble: `could not start: ${stderr.trim()}` };
    return { ok: exitCode === 0, output: quiet ? stdout : stdout + stderr };
  } catch (error) {
    return { output: '', trouble: `gave no answer: ${messageOf(error)}` };
  }
}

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

/** Makes the world of each event. What cannot change in a session is asked for once. */
export async function modWorlds(first: Engine): Promise<(engine: Engine) => World> {
  const home = normalised(portable((await first.env.HOME?.()) || (await first.env.USERPROFILE?.()) || '/'));
  // A mod that a project keeps among its skills belongs to that project.
  const owner = /^(.+)\/\.claude\/skills\/[^/]+$/.exec(portable(first.folder))?.[1];
  const root = owner === home ? undefined : owner;
  const foldsCase = await ignoresCase(first, root ?? portable(await first.cwd()));
  return (engine) => ({
    root,
    home,
    env: (name) => (Object.hasOwn(engine.env, name) ? engine.env[name]?.() : undefined),
    ignoresCase: () => foldsCase,
    entry: (path) => entryAt(engine, path),
    list: async (folder) => ((await engine.list(native(folder)).catch(absent)) ?? []).map(({ name }) => name),
    async read(file) {
      // Reading a pipe or a device might never end.
      const stat = await engine.stat(native(file)).catch(absent);
      return stat?.kind === 'file' ? engine.read(native(file)).catch(absent) : undefined;
    },
    run: (process) => run(engine, process),
    bounded: stopwatch(),
  });
}
