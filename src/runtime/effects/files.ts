import type { Site } from '../../model/item.ts';
import { type FileDetails, fileItem } from '../items/items.ts';
import { absolute, childOf, folderOf, isInside, isPseudoFile, nameOf, normalised } from '../paths/paths.ts';
import { HOLE, untagged } from '../values/unknown.ts';
import type { Shell } from './shell.ts';

/** Turns what a command does with files into items, and remembers what it wrote for the commands after it. */
export class Files {
  constructor(
    private readonly shell: Shell,
    readonly site: Site,
  ) {}

  private keyOf(path: string): string {
    const full = absolute(this.site.cwd, path);
    return isPseudoFile(full) ? full : `${this.site.remote ?? ''}${full}`;
  }

  add(path: string, details: FileDetails): void {
    // `find` prints `ROOT/**` for everything under a folder, and `ROOT/**/name` for some of it.
    const whole = path.endsWith('/**') ? `${path.slice(0, -'**'.length)}.` : path;
    const recursive = details.recursive || path.includes('/**');
    const item = fileItem(this.site, whole, {
      ...details,
      recursive,
      content: details.content && untagged(details.content),
    });
    const mount = this.shell.mounts.findLast(({ there }) => isInside(item.path, there));
    if (mount) {
      const here = normalised(`${mount.here}/${item.path.slice(mount.there.length)}`);
      Object.assign(item, { remote: undefined, cwd: mount.here, path: here, spelled: here });
    }
    if (path !== '') this.shell.collector.add(item);
  }

  /** Where a path really leads, if this call made it, or a folder above it, as a link or by a move. */
  private originOf(path: string): string | undefined {
    const { origins } = this.shell.collector;
    if (origins.size === 0) return undefined;
    const key = this.keyOf(path);
    for (let above = key; above.length > 1; above = folderOf(above)) {
      const origin = origins.get(above);
      if (origin) return origin + key.slice(above.length);
    }
    return undefined;
  }

  /** What this call wrote there, if anything. */
  contentOf(path: string): string | undefined {
    if (['-', '/dev/stdin', '/dev/fd/0'].includes(path)) return this.shell.stdin ?? HOLE;
    return path === '/dev/null' ? '' : this.shell.collector.contents.get(this.keyOf(path));
  }

  read(path: string, recursive = false): void {
    if (path === '-') return;
    for (const name of [path, this.originOf(path)]) if (name) this.add(name, { kind: 'read', recursive });
  }

  /** Reads a file for the shell itself, as `< file` does, and returns its text. */
  input(path: string): string {
    this.read(path);
    return this.contentOf(path) ?? HOLE;
  }

  write(path: string, content: string, append = false): void {
    if (path === '-') return;
    const { contents, sinks, budget } = this.shell.collector;
    const key = this.keyOf(path);
    const whole = append ? (contents.get(key) ?? `${HOLE}\n`) + content : content;
    budget.spend('expansion', content.length);
    sinks.get(key)?.(content);
    contents.set(key, whole);
    for (const name of [path, this.originOf(path)]) if (name) this.add(name, { kind: 'write', change: 'put', content });
  }

  edit(path: string, recursive = false): void {
    this.add(path, { kind: 'write', change: 'modify', content: HOLE, recursive });
  }

  touch(path: string, recursive = false): void {
    this.add(path, { kind: 'write', change: 'put', recursive });
  }

  delete(path: string, recursive = false): void {
    this.add(path, { kind: 'write', change: 'delete', recursive });
  }

  isFolder(path: string): boolean {
    if (['', '.', '..'].includes(nameOf(path))) return true;
    return !this.site.remote && this.shell.collector.places.kindOf(absolute(this.site.cwd, path)) === 'folder';
  }

  /** Copies, moves or links `source` to `target`. Either is left out when it is on another machine. */
  transfer(
    how: 'copy' | 'move' | 'link',
    source: string | undefined,
    target: string | undefined,
    recursive: boolean,
  ): void {
    if (source !== undefined && how === 'copy') this.read(source, recursive);
    if (source !== undefined && how === 'move') {
      const change = target === '/dev/null' ? 'delete' : 'move';
      this.add(source, { kind: 'write', change, recursive: this.isFolder(source) });
    }
    if (target === undefined) return;
    this.write(target, (source === undefined ? undefined : this.contentOf(source)) ?? HOLE);
    if (source === undefined || how === 'copy') return;
    // A relative symbolic link is read from the folder that it is in.
    const from = how === 'link' ? folderOf(absolute(this.site.cwd, target)) : this.site.cwd;
    this.shell.collector.origins.set(this.keyOf(target), absolute(from, source));
  }

  /** The path that `source` gets when it is put into `folder`. */
  static inside(folder: string, source: string): string {
    const name = nameOf(source.replace(/\/+$/, ''));
    return childOf(folder, name === '**' ? HOLE : name);
  }
}
