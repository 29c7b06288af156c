import type { HostName } from '../model/policy.ts';

/** Calls that read alike, and where the first of them is. */
export interface Affected {
  host: HostName;
  tool: string;
  text: string;
  count: number;
  transcript: string;
  line: number;
  time?: string;
}

export interface Listing<T = Affected> {
  count: number;
  /** The most frequent first. */
  calls: T[];
  /** Calls that are counted, but not listed. */
  omitted: number;
}

/** Memory must not grow with the number of calls. */
const MOST_LISTED = 1000;

export class Tally<T extends Affected = Affected> {
  private count = 0;
  private omitted = 0;
  private readonly calls = new Map<string, T>();

  /** Calls of another `kind` are listed apart, even if they read alike. */
  add(call: T, kind = ''): void {
    this.count++;
    const key = [call.host, call.tool, kind, call.text].join('\0');
    const earlier = this.calls.get(key);
    if (earlier) earlier.count++;
    else if (this.calls.size < MOST_LISTED) this.calls.set(key, call);
    else this.omitted++;
  }

  get listing(): Listing<T> {
    const calls = [...this.calls.values()].sort((a, b) => b.count - a.count);
    return { count: this.count, calls, omitted: this.omitted };
  }
}
