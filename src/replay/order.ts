import type { TranscriptFile } from './find.ts';
import { Archive, type Found } from './read.ts';

/** The transcripts of each session: its own, then its sub-agents'. Each is read only up to its first call. */
export async function bySession(files: TranscriptFile[]): Promise<TranscriptFile[][]> {
  const sessions = new Map<string, TranscriptFile[]>();
  for (const file of files) {
    let key = file.path;
    for await (const { host, session } of new Archive(() => true).callsIn(file.path, () => {})) {
      if (session.id !== undefined) key = `${host} ${session.id}`;
      break;
    }
    sessions.set(key, [...(sessions.get(key) ?? []), file]);
  }
  return [...sessions.values()];
}

/** The calls of several transcripts in the order in which they began, each with the index of its transcript. */
export async function* inOrderOfTime(sources: AsyncGenerator<Found>[]): AsyncGenerator<[Found, number]> {
  const heads: (Found | undefined)[] = [];
  for (const source of sources) heads.push((await source.next()).value);
  const timeOf = ({ call }: Found): number => Date.parse(call.time ?? '') || 0;
  for (;;) {
    let first: [Found, number] | undefined;
    for (const [at, head] of heads.entries())
      if (head && (!first || timeOf(head) < timeOf(first[0]))) first = [head, at];
    if (!first) return;
    yield first;
    heads[first[1]] = (await sources[first[1]]?.next())?.value;
  }
}
