import type { Traced } from '../../../model/flow.ts';
import type { FileItem } from '../../../model/item.ts';
import { HOLE, isUnknown, literal } from '../../values/unknown.ts';
import type { Scope } from '../scope.ts';

/** The lines of `old` that `now` lacks. A line that was there twice has to be there twice. */
function linesLost(old: string, now: string): string {
  const left = new Map<string, number>();
  for (const line of now.split(/\r?\n/)) left.set(line, (left.get(line) ?? 0) + 1);
  const isLost = (line: string): boolean => {
    const count = left.get(line) ?? 0;
    left.set(line, count - 1);
    return count <= 0 && line !== '';
  };
  return old.split(/\r?\n/).filter(isLost).join('\n');
}

/** An edit tells what it takes out. For a write of the whole file, or a delete, the file itself does. */
export function removedBy(item: Traced<FileItem>, { event, places }: Scope): string | undefined {
  const { removed, change, content, appends } = item;
  if (removed !== undefined) return removed;
  // A write without content, such as `touch`, leaves the text alone.
  if (appends || change === 'move' || change === 'create' || (change === 'put' && content === undefined)) return '';
  if (item.remote || isUnknown(item.path) || event.call?.phase === 'after') return HOLE;
  const kind = places.kindOf(item.spelled);
  if (!kind) return '';
  const old = kind === 'file' && !isUnknown(content ?? '') ? places.facts.read(places.real(item.spelled)) : undefined;
  return old === undefined ? HOLE : linesLost(literal(old), content ?? '');
}
