export interface Progress {
  update(calls: number, share: number): void;
  clear(): void;
}

/** A short run shows nothing. */
const QUIET_MS = 2000;
const [TERMINAL_MS, LOG_MS] = [200, 5000];

/** One line that is rewritten on a terminal; anywhere else, a line every few seconds. */
export function progressOn(stream: Pick<NodeJS.WriteStream, 'isTTY' | 'write'>, now = Date.now): Progress {
  let due = now() + QUIET_MS;
  let width = 0;
  return {
    update(calls, share) {
      if (now() < due) return;
      due = now() + (stream.isTTY ? TERMINAL_MS : LOG_MS);
      const line = `Replaying: ${Math.floor(share * 100)}%, ${calls} calls`;
      if (stream.isTTY) width = line.length;
      stream.write(stream.isTTY ? `\r${line}` : `${line}\n`);
    },
    clear() {
      if (width > 0) stream.write(`\r${' '.repeat(width)}\r`);
    },
  };
}
