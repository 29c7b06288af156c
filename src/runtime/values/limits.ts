/** Far above real use. Past one, a call is refused with the limit's name, never passed unread. */
export const LIMITS = {
  payload: { most: 32 * 1024 * 1024, unit: 'bytes of payload' },
  nesting: { most: 100, unit: 'levels of nesting' },
  items: { most: 50_000, unit: 'commands, files and URLs' },
  braces: { most: 100_000, unit: 'words from braces' },
  glob: { most: 200_000, unit: 'folder entries searched by globs' },
  expansion: { most: 64 * 1024 * 1024, unit: 'characters from variables and substitutions' },
  time: { most: 5, unit: 'seconds of analysis' },
};

/** What a call gets on top when a glob or braces give it a long list to work through. */
export const LONG_LIST = { words: 1000, itemsEach: 40, mostItems: 400_000, seconds: 115 };

/** Commands and forks in scripts on disk. `many` get a long list's time, and past `most` branches are not told apart. */
export const SCRIPT_STEPS = { many: 200, most: 1500 };

export type Limit = keyof typeof LIMITS;

export class LimitError extends Error {
  constructor(
    readonly limit: Limit,
    most = LIMITS[limit].most,
  ) {
    super(`it is past the ${limit} limit of ${most} ${LIMITS[limit].unit}`);
  }
}

export function within(limit: Limit, amount: number, extra = 0): void {
  if (amount > LIMITS[limit].most + extra) throw new LimitError(limit, LIMITS[limit].most + extra);
}

/** What one call has used of each limit. */
export class Budget {
  private readonly spent: Partial<Record<Limit, number>> = {};
  private extraItems = 0;

  spend(limit: Limit, amount: number): void {
    this.spent[limit] = (this.spent[limit] ?? 0) + amount;
    within(limit, this.spent[limit], limit === 'items' ? this.extraItems : 0);
  }

  /** Only the longest list counts, so a loop within a loop earns no more than one. */
  makeRoomFor(words: number): void {
    if (words < LONG_LIST.words) return;
    this.extraItems = Math.max(this.extraItems, Math.min(words * LONG_LIST.itemsEach, LONG_LIST.mostItems));
  }
}
