import type { Entry, Later } from '../runtime/machine/world.ts';
import { childOf, folderOf, nameOf } from '../runtime/paths/paths.ts';
import { windowsSpelling } from '../runtime/paths/windows.ts';
import type { Engine, Stat } from './engine.ts';

export const native = windowsSpelling;

/** What the system refuses counts as not there, as in a hook. Any other failure is the guard's own. */
function absent(error: Error): undefined {
  if (/ failed: E[A-Z]+$| refused: a network location/.test(error.message)) return undefined;
  throw error;
}

const plainEntry = ({ kind, size, mtimeMs }: Stat): Entry =>
  kind === 'dir' ? { kind: 'folder' } : { kind: 'file', size, modified: mtimeMs };

/** Whether a folder is also found with the case of its name turned round. */
export async function ignoresCase(engine: Engine, folder: string): Promise<boolean> {
  const name = nameOf(folder);
  const turned = childOf(folderOf(folder), name === name.toUpperCase() ? name.toLowerCase() : name.toUpperCase());
  if (turned === folder) return folder !== '/' && ignoresCase(engine, folderOf(folder));
  const [one, other] = await Promise.all([folder, turned].map((path) => engine.stat(native(path)).catch(absent)));
  return other !== undefined && other.version === one?.version;
}

/**
 * The disk during one event. Each question is a round trip to the host, after which the judge takes its step again, so
 * this learns all that it can from each answer.
 */
export class Disk {
  private readonly entries = new Map<string, Later<Entry | undefined>>();

  /** `likely` are paths to ask about together with the first one. */
  constructor(
    private readonly engine: Engine,
    private readonly likely: string[],
  ) {}

  entry(path: string): Later<Entry | undefined> {
    if (!this.entries.has(path)) this.entries.set(path, this.learn(path));
    return this.entries.get(path);
  }

  async list(folder: string): Promise<string[]> {
    const members = (await this.engine.list(native(folder)).catch(absent)) ?? [];
    for (const member of members)
      if (!member.isLink) this.entries.set(childOf(folder, member.name), plainEntry(member));
    return members.map(({ name }) => name);
  }

  async read(file: string): Promise<string | undefined> {
    // Reading a pipe or a device might never end.
    const stat = await this.engine.stat(native(file)).catch(absent);
    return stat?.kind === 'file' ? this.engine.read(native(file)).catch(absent) : undefined;
  }

  forget(): void {
    this.entries.clear();
  }

  private async learn(path: string): Promise<Entry | undefined> {
    const others = this.likely.splice(0).filter((other) => other !== path);
    const [entry] = await Promise.all([path, ...others].map((it) => this.look(it)));
    return entry;
  }

  private async look(path: string): Promise<Entry | undefined> {
    const stat = await this.engine.stat(native(path)).catch(absent);
    const entry = stat?.isLink ? await this.link(path, stat) : stat && plainEntry(stat);
    this.entries.set(path, entry);
    // A real path leads through nothing but folders.
    for (let above = stat?.realPath ?? '/'; above.startsWith('/') && above !== '/'; ) {
      above = folderOf(above);
      this.entries.set(above, { kind: 'folder' });
    }
    return entry;
  }

  private async link(path: string, { realPath }: Stat): Promise<Entry> {
    // The host does not say where a link to nothing points, although a write would go there.
    const target = realPath ?? (await this.engine.run(['readlink', native(path)], {})).stdout.replace(/\n$/, '');
    return target ? { kind: 'link', target } : { kind: 'file' };
  }
}
