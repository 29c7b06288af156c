// The runtime has one kind of path. `C:\a` is `/C:/a` in it, and `\\server\share\a` is `/UNC:/server/share/a`.

/** The drive or share that a runtime path lies on. Only paths on Windows have one. Matching folds its case. */
export const volumeOf = (path: string): string | undefined =>
  path[2] === ':' || path[4] === ':' ? /^\/(?:[A-Z]:(?=\/|$)|UNC:(?:\/[^/]+){0,2})/i.exec(path)?.[0] : undefined;

/** Windows drops dots and spaces from the end of a name, and `name::$DATA` or `name:stream` belongs to `name`. */
const opened = (names: string): string =>
  names
    .split(/[\\/]/)
    .map((name) => (name === '.' || name === '..' ? name : name.replace(/(?<=.):.*|(?<=[^. ])[. ]+(?::.*)?$/s, '')))
    .join('/');

/** A path that starts with a drive or a share, as the runtime spells it. Any other stays as it is. */
export function portable(path: string): string {
  if (path[1] !== ':' && !path.startsWith('\\\\')) return path;
  const plain = path
    .replace(/^\\\\[?.][\\/]UNC[\\/]/i, '\\\\')
    .replace(/^\\\\[?.][\\/](?=[a-z]:)/i, '')
    .replace(/^\\\\(?:localhost|127\.0\.0\.1)[\\/]([a-z])\$(?:[\\/]|$)/i, '$1:\\');
  if (/^[a-z]:[\\/]/i.test(plain)) return `/${plain.charAt(0).toUpperCase()}:${opened(plain.slice(2))}`;
  if (/^\\\\\.[\\/](?:PhysicalDrive\d|Harddisk)/i.test(plain)) return `/dev/disk/${plain.slice(4)}`;
  return /^\\\\[^\\/]+[\\/]./.test(plain) ? `/UNC:${opened(plain.slice(1))}` : path;
}

/** A runtime path as Windows spells it, with `/`. Any other stays as it is. */
export const windowsSpelling = (path: string): string =>
  path.replace(/^\/([A-Z]:)(?:\/|$)/i, '$1/').replace(/^\/UNC:\//i, '//');

/** Reads a path given in a folder of Windows. A leading `/` is read as Git Bash does, where `/c/a` is `C:\a`. */
export function onWindows(volume: string, path: string): string {
  const own = volumeOf(path);
  if (own) return own + opened(path.slice(own.length));
  const whole = portable(
    path.replace(/^[\\/]{2}(?=[^\\/])/, '\\\\').replace(/^(?:\/cygdrive)?\/([a-z])(?:\/|$)/i, '$1:/'),
  );
  if (whole.startsWith('/')) return whole;
  if (path.startsWith('\\')) return volume + opened(path);
  if (/^nul$/i.test(path)) return '/dev/null';
  // `C:a` starts in that drive's own working folder.
  const drive = /^[a-z]:/i.exec(path)?.[0].toUpperCase();
  if (!drive) return opened(path);
  return `${`/${drive}` === volume ? '.' : `/${drive}`}/${opened(path.slice(2))}`;
}

/** Outside Git Bash, a leading `/` is the top of the current drive. */
export function outsideGitBash(cwd: string, path: string): string {
  const volume = volumeOf(cwd);
  return volume && /^\/(?![\\/])/.test(path) && !volumeOf(path) ? volume + opened(path) : path;
}
