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

export type Limit = keyof typeof LIMITS;

export class LimitError extends Error {
  constructor(limit: Limit) {
    super(`it is past the ${limit} limit of ${LIMITS[limit].most} ${LIMITS[limit].unit}`);
  }
}

export function within(limit: Limit, amount: number): void {
  if (amount > LIMITS[limit].most) throw new LimitError(limit);
}

/** What one call has used of each limit. */
export class Budget {
  private readonly spent: Partial<Record<Limit, number>> = {};

  spend(limit: Limit, amount: number): void {
    this.spent[limit] = (this.spent[limit] ?? 0) + amount;
    within(limit, this.spent[limit]);
  }
}
