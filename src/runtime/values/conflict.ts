const HUNK =
  /^<{7}(?: .*)?\r?\n([\s\S]*?)(?:^\|{7}(?: .*)?\r?\n[\s\S]*?)?^={7}\r?\n([\s\S]*?)^>{7}(?: .*)?$(?:\r?\n)?/gm;

/** A text with git's conflict markers, as each side would have it. Nothing for a text without any. */
export function sidesOf(text: string): [ours: string, theirs: string] | undefined {
  const ours = text.replace(HUNK, '$1');
  return ours === text ? undefined : [ours, text.replace(HUNK, '$2')];
}
