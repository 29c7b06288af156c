import { type Arguments, valuesWith } from '../commands/arguments.ts';
import { Files } from './files.ts';
import type { Running } from './running.ts';

type How = 'copy' | 'move' | 'link';

interface Route {
  sources: string[];
  target: string | undefined;
}

/** `host:path`, `pod:/path` or `s3://bucket`, but not `./a:b`. */
export const isElsewhere = ({ program }: Arguments, path: string): boolean =>
  Boolean(program.endpoints) && /^[^/]+:/.test(path);

/**
 * What goes where. Programs that copy between machines have hundreds of options, and a word after one that is not listed
 * may be its value. Then both readings count, unless the number of paths settles it.
 */
function routesOf(args: Arguments, how: How): Route[] {
  const sources = valuesWith(args, how);
  if (sources.length === 0) return [];
  const plain = { sources, target: valuesWith(args, 'target').at(-1) ?? (how === 'link' ? '.' : undefined) };
  if (!args.program.endpoints || sources.length < 2) return [plain];
  const paths = args.operands.filter(({ role }) => role === how || role === 'target');
  const doubtful = paths.filter(({ after }) => after).reverse();
  // Two paths must remain, and options mostly come last.
  const values = new Set(doubtful.slice(0, paths.length - 2));
  if (values.size === 0) return [plain];
  const others = paths.filter((path) => !values.has(path)).map(({ text }) => text);
  const withValues = { sources: others.slice(0, -1), target: others.at(-1) };
  return args.program.twoPaths && doubtful.length === paths.length - 2 ? [withValues] : [plain, withValues];
}

export function transfer({ item: { args }, files }: Running, how: How): void {
  const local = (path: string | undefined): string | undefined => (path && isElsewhere(args, path) ? undefined : path);
  for (const { sources, target: written } of routesOf(args, how)) {
    const target = local(written);
    const intoFolder =
      target !== undefined &&
      !args.flags.some(({ name }) => name === '--no-target-directory') &&
      (sources.length > 1 || args.flags.some(({ role }) => role === 'target') || files.isFolder(target));
    for (const source of sources) {
      const name = isElsewhere(args, source) ? source.slice(source.indexOf(':') + 1) : source;
      const to = intoFolder ? Files.inside(target, name) : target;
      files.transfer(how, local(source), to, args.program.recursive ?? false);
    }
  }
}

/** `rsync --delete` and its like remove from a local target whatever the source lacks. */
export function mirror({ item: { args }, files }: Running): undefined {
  for (const { sources, target } of routesOf(args, 'copy')) {
    if (!target || isElsewhere(args, target)) continue;
    for (const source of sources) {
      const folder = args.program.contentsOnly || /\/\.?$/.test(source) ? target : Files.inside(target, source);
      files.delete(`${folder.replace(/\/$/, '')}/**/*`);
    }
  }
}

/** `aws s3 mv` and its like copy a local file, and then remove it. */
export function sendAway({ item: { args }, files }: Running): undefined {
  for (const source of routesOf(args, 'copy').flatMap(({ sources }) => sources)) {
    if (!isElsewhere(args, source)) files.transfer('move', source, undefined, false);
  }
}
