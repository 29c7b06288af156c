import { type ChildProcess, spawn } from 'node:child_process';
import type { Exit, Process } from '../runtime/machine/world.ts';
import { native } from './disk.ts';

/** Of a command's output, this much of the end is kept. */
const KEPT_BYTES = 1024 * 1024;

/** How long to wait for the last output, when something that the command started still holds its pipe. */
const GRACE_MS = 1000;

/** All of an event's commands end before the host's own time limit does. */
const TOTAL_SECONDS = 3500;

/**
 * Node connects a child by sockets, which a script cannot open as `/dev/stdin` or `/dev/stderr`, so a command gets real
 * pipes. One for both outputs keeps their order. Its exit code comes back on descriptor 3.
 */
const THROUGH_PIPES = ['sh', '-c', '{ cat | "$@" 2>&1 3>&-; echo $? >&3; } | cat 3>&-', 'sh'];

const ENDINGS = ['SIGTERM', 'SIGINT', 'SIGHUP'];

export function runProcess({ argv, cwd, stdin, seconds, quiet }: Process): Promise<Exit> {
  const [program = '', ...args] = quiet ? argv : [...THROUGH_PIPES, ...argv];
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let size = 0;
    let timer: NodeJS.Timeout | undefined;
    let reported: number | null = null;
    let child: ChildProcess | undefined;
    const killGroup = (): void => {
      try {
        process.kill(-(child?.pid as number), 'SIGKILL');
      } catch {
        child?.kill('SIGKILL');
      }
    };
    const abandon = (): void => {
      killGroup();
      process.exit(1);
    };
    const finish = (exit: Omit<Exit, 'output'>): void => {
      clearTimeout(timer);
      for (const stream of child?.stdio ?? []) stream?.destroy();
      for (const signal of ENDINGS) process.off(signal, abandon);
      resolve({ ...exit, output: Buffer.concat(chunks).toString() });
    };
    const keep = (chunk: Buffer): void => {
      chunks.push(chunk);
      size += chunk.length;
      while (!quiet && size - (chunks[0] as Buffer).length > KEPT_BYTES) size -= (chunks.shift() as Buffer).length;
    };
    // `sh` itself reports 126 and 127, for a program that it could not start.
    const ended = (code: number | null): void =>
      finish(
        code === 126 || code === 127
          ? { trouble: `could not start: ${Buffer.concat(chunks).toString().trim().slice(-200)}` }
          : { ok: code === 0 },
      );

    // Before the start, or a signal in between would leave the command running.
    for (const signal of ENDINGS) process.on(signal, abandon);
    try {
      child = spawn(program, args, {
        cwd: native(cwd),
        detached: process.platform !== 'win32',
        windowsHide: true,
        stdio: Array(4).fill('pipe'),
      });
    } catch (error) {
      return finish({ trouble: `could not start: ${(error as Error).message}` });
    }
    child.stdout?.on('data', keep);
    child.stderr?.on('data', quiet ? () => {} : keep);
    // A command need not read its input.
    child.stdin?.on('error', () => {}).end(stdin);
    child.on('error', ({ message }) => finish({ trouble: `could not start: ${message}` }));
    child.on('close', (code) => ended(quiet ? code : reported));
    child.stdio[3]?.once('data', (line) => {
      reported = Number(line);
      clearTimeout(timer);
      timer = setTimeout(() => ended(reported), GRACE_MS);
    });
    const allowed = Math.min(seconds, TOTAL_SECONDS - process.uptime());
    timer = setTimeout(() => {
      killGroup();
      finish({ trouble: `timed out after ${seconds} s` });
    }, allowed * 1000);
  });
}
