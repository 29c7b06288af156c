import type { Json } from '../model/event.ts';

/** A tool call out of a transcript, in the terms in which a hook would have got it. */
export interface PastCall {
  id: string;
  line: number;
  time?: string;
  cwd: string;
  tool: string;
  input: Json;
  mode?: string;
  agent?: string;
  /** The branch that the host noted beside the call; `HEAD` when there was none. */
  branch?: string;
  /** Whether these files were there before the call, where the transcript tells. */
  existed?: Record<string, boolean>;
  /** Left out if the call never ran. */
  ending?: { result: unknown; failed: boolean };
}

export interface Session {
  /** The folder in which it began. */
  start: string;
  branch?: string;
  /** A sub-agent's session has the id of its parent. */
  id?: string;
  isSubagent: boolean;
}

/** Reads one transcript, row by row. */
export interface TranscriptReader {
  /** Known before the first call is. */
  readonly session?: Session;
  /** Calls that took place, and of which the host kept too little to judge them. */
  readonly unrecorded: number;
  /** The calls that this row completes. Throws if it should hold a call and cannot be read. */
  read(row: Json, line: number): PastCall[];
  /** The calls that never got a result. */
  finish(): PastCall[];
}

export interface TranscriptFormat {
  /** Where sessions that began in or under these folders may be, given the host's own folder. */
  foldersIn(own: string, projects: string[]): string[];
  recognises(row: Json): boolean;
  reader(): TranscriptReader;
  /** What a hook is told once the call has run, beside what it was told before. */
  afterwards(ending: NonNullable<PastCall['ending']>): Json | undefined;
}

/** Far more than a host runs at once. It keeps memory flat for a transcript that has lost its results. */
const MOST_WAITING = 200;

/** Calls that wait for their results. */
export class Waiting {
  private readonly calls = new Map<string, PastCall>();

  /** Gives back the call that has to make room, if any. */
  add(call: PastCall): PastCall[] {
    const [oldest] = this.calls.keys();
    const displaced = this.take(this.calls.size < MOST_WAITING || this.calls.has(call.id) ? call.id : (oldest ?? ''));
    this.calls.set(call.id, call);
    return displaced ? [displaced] : [];
  }

  take(id: string): PastCall | undefined {
    const call = this.calls.get(id);
    this.calls.delete(id);
    return call;
  }

  all(): PastCall[] {
    return [...this.calls.values()];
  }
}
