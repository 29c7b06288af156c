export type Later<T> = T | Promise<T>;

export type Entry = { kind: 'file' | 'folder' } | { kind: 'link'; target: string };

export interface Process {
  argv: string[];
  cwd: string;
  stdin: string;
  seconds: number;
  /** The command as a person would type it. */
  text: string;
  /** Leave the error stream out of the output, and keep all of it. */
  quiet?: boolean;
}

/** `trouble` says why there is no answer. With neither it nor `ok`, nothing was run and the fact is absent. */
export interface Exit {
  ok?: boolean;
  output: string;
  trouble?: string;
}

/** All that the runtime knows of the machine. Paths are absolute, with `/` between their parts. */
export interface World {
  /** The project. Without it, as for personal rules, the project is the repository of the call. */
  root?: string;
  home: string;
  env(name: string): Later<string | undefined>;
  ignoresCase(): Later<boolean>;
  /** Does not follow a link at the end of the path. */
  entry(path: string): Later<Entry | undefined>;
  /** Empty for anything but a readable folder. */
  list(folder: string): Later<string[]>;
  read(file: string): Later<string | undefined>;
  run(process: Process): Promise<Exit>;
  /** Runs a step that users' text could make endless. Throws a `LimitError` once the time limit is spent. */
  bounded<T>(step: () => T): T;
}
