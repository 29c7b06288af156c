export interface PatchedFile {
  path: string;
  change: 'put' | 'modify' | 'delete' | 'move';
  content?: string;
}

// Codex trims Rust's white space, which has U+0085 and lacks U+FEFF.
const isSpace = (char: string): boolean => char === '\u0085' || (char !== '\uFEFF' && char.trim() === '');

function trimEnd(line: string): string {
  let end = line.length;
  while (end > 0 && isSpace(line.charAt(end - 1))) end--;
  return line.slice(0, end);
}

function trimStart(line: string): string {
  let start = 0;
  while (start < line.length && isSpace(line.charAt(start))) start++;
  return line.slice(start);
}

/** Codex takes a `file:` URL for the path that it names. */
function pathOf(written: string): string {
  if (!/^file:\//i.test(written)) return written;
  try {
    // A `%` that starts no escape stands for itself.
    return decodeURIComponent(new URL(written).pathname.replace(/%(?![\da-f]{2})/gi, '%25'));
  } catch {
    return written;
  }
}

/** Codex reads a path as a URL: tabs and line ends are dropped, and `..` is resolved before any link is followed. */
export function codexPath(written: string): string {
  const kept: string[] = [];
  for (const name of pathOf(written.replace(/[\t\n\r]/g, '')).split('/')) {
    if (name === '..' && /^(?!\.\.?$)[^\\:\uFFFF]+$/.test(kept.at(-1) ?? '')) kept.pop();
    else if (kept.length < 2 && !kept[0] ? true : name !== '.' && name !== '') kept.push(name);
  }
  return kept.join('/') || '.';
}

/** Every file that an `apply_patch` text touches, with both ends of a move. */
export function patchedFiles(patch: string): PatchedFile[] {
  const files: PatchedFile[] = [];
  let updating = false;
  for (const line of patch.split('\n')) {
    const current = files.at(-1);
    if (line.startsWith('+')) {
      if (current?.content !== undefined) current.content += `${line.slice(1, line.endsWith('\r') ? -1 : undefined)}\n`;
      continue;
    }
    // Inside an update, an indented line is context, whatever it says.
    const text: string = trimEnd(updating ? line : trimStart(line));
    const [, header, written = ''] = /^\*\*\* (Add File|Delete File|Update File|Move to): (.*)$/s.exec(text) ?? [];
    if (!header) continue;
    const path = codexPath(written);
    updating = header === 'Update File' || header === 'Move to';
    if (header === 'Move to' && current?.change === 'modify')
      files[files.length - 1] = { path: current.path, change: 'move' };
    if (header === 'Delete File') files.push({ path, change: 'delete' });
    // `Add File` overwrites, so it does not prove that the file is new.
    else files.push({ path, change: header === 'Update File' ? 'modify' : 'put', content: '' });
  }
  return files;
}
