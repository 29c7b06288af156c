import type { Item, Via } from '../../model/item.ts';
import { askForMoreTime } from '../machine/more-time.ts';
import type { Places } from '../machine/places.ts';
import { BUILT_IN, type Catalog } from '../programs/catalog.ts';
import { Budget, LONG_LIST, within } from '../values/limits.ts';

/** What one call's analysis has found and remembered so far, in whichever shells it runs. */
export class ItemCollector {
  readonly items: Item[] = [];
  readonly documents: string[] = [];
  plain = true;
  readonly budget = new Budget();
  /** What the call itself has written, by place and path. */
  readonly contents = new Map<string, string>();
  /** Where the call's own links and moved files came from. */
  readonly origins = new Map<string, string>();
  /** The `>(…)` commands, by the path that feeds them. */
  readonly sinks = new Map<string, (input: string) => void>();
  /** The folders that globs have listed, as they were spelled. */
  readonly listed = new Set<string>();
  /** What `git config` has set, as `name=value`. */
  readonly gitSettings: string[] = [];
  /** The script whose text is being read. */
  via: Via | undefined;
  /** The programs that are starting whatever is found now, outermost first. */
  private wrappers: string[] = [];
  private depth = 0;
  private serial = 0;

  constructor(
    readonly places: Places,
    readonly catalog: Catalog = BUILT_IN,
  ) {}

  add(item: Item): void {
    this.budget.spend('items', 1);
    if (this.via) item.via = this.via;
    if (item.kind === 'command') item.wrappers = this.wrappers;
    this.items.push(item);
  }

  /** Finds what a program starts. */
  inside<T>(program: string, body: () => T): T {
    const outer = this.wrappers;
    this.wrappers = [...outer, program];
    try {
      return this.nested(body);
    } finally {
      this.wrappers = outer;
    }
  }

  /** A word has become this many, as a glob does. Each is judged in full, so the limits make room for them. */
  makeRoomFor(count: number): void {
    this.budget.makeRoomFor(count);
    if (count >= LONG_LIST.words) askForMoreTime(this.places.facts);
  }

  /** Reads text that the call does not spell out. Whether the call is plain depends on its own text alone. */
  through<T>(step: Via, body: () => T): T {
    const { plain } = this;
    try {
      return this.within({ ...step, outer: this.via }, body);
    } finally {
      this.plain = plain;
    }
  }

  /** Reads text that was found earlier, such as a function's body, as part of the script that held it. */
  within<T>(via: Via | undefined, body: () => T): T {
    const outer = this.via;
    this.via = via;
    try {
      return body();
    } finally {
      this.via = outer;
    }
  }

  nested<T>(body: () => T): T {
    within('nesting', ++this.depth);
    try {
      return body();
    } finally {
      this.depth--;
    }
  }

  /** A number not used before, for the names that a shell makes up. */
  fresh(): number {
    return ++this.serial;
  }
}
