import type { CommandItem, FileItem, Item } from './item.ts';

/** One command, or one `< file`, with the text that it takes from files and puts into them. Texts keep their marks. */
export interface Step {
  trace: Trace;
  /** Its place in `trace.steps`, which is also its mark. */
  number: number;
  command?: CommandItem;
  reads: FileItem[];
  /** What the call itself had put into the files that it reads. */
  contents: string[];
  /** The files that its own words tell it to write. `from` is the source of a copy, move or link. */
  writes: { path: string; remote: boolean; from?: string; how?: 'copy' | 'move' | 'link' }[];
}

/** How text moves within one shell call. It is only recorded; `runtime/secrets` follows it when a rule asks. */
export interface Trace {
  steps: Step[];
  /** Output that a `$(…)` or `<(…)` took. */
  captured: string[];
  /** Output that a redirect sent to a file. */
  redirected: { path: string; remote: boolean; text: string }[];
}

/** An item of a shell call knows the step that it is part of. */
export type Traced<T extends Item = Item> = T & { step?: Step };
