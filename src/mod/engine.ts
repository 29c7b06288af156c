export interface Stat {
  kind: 'file' | 'dir' | 'other';
  isLink: boolean;
  realPath?: string;
  version?: number;
  size?: number;
  mtimeMs?: number;
}

/**
 * What the guard uses of Claude Code's `$`. The host refuses a module that hands `$` itself to bundled code, so the
 * generated module spells out each call and passes these on.
 */
export interface Engine {
  /** Where the mod is. */
  folder: string;
  cwd(): Promise<string>;
  /** The host reads only variables that the module names, so the others count as unset. */
  env: Record<string, () => Promise<string | undefined>>;
  stat(path: string): Promise<Stat>;
  list(folder: string): Promise<(Stat & { name: string })[]>;
  read(file: string): Promise<string>;
  run(
    argv: string[],
    options: { cwd?: string; stdin?: string; env?: Record<string, string>; timeoutMs?: number },
  ): Promise<{ exitCode: number; stdout: string; stderr: string }>;
  fetch(
    url: string,
    options: { method: string; headers: Record<string, string>; body: string; timeoutMs: number; redirect: 'manual' },
  ): Promise<{ status: number; text: string }>;
  agents(): Promise<{ id: string; type: string }[]>;
  tell(text: string): void;
}

/** The longest that the host lets a mod's command run. */
export const LONGEST_COMMAND_SECONDS = 600;
