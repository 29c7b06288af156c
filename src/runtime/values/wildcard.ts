// Matching by hand, since compiling a regex for each of a policy's patterns would cost more than all the judging.

export const hasWildcard = (pattern: string): boolean => pattern.includes('*') || pattern.includes('?');

/** Matches two sequences, where a `star` in the pattern stands for any run of the other. Never backtracks twice. */
function matchSequence(
  pattern: ArrayLike<string>,
  subject: ArrayLike<string>,
  star: string,
  same: (wanted: string, found: string) => boolean,
): boolean {
  let [p, s, lastStar, resume] = [0, 0, -1, 0];
  while (s < subject.length) {
    const wanted = pattern[p];
    if (wanted === star) {
      lastStar = p++;
      resume = s;
    } else if (wanted !== undefined && same(wanted, subject[s] as string)) {
      p++;
      s++;
    } else if (lastStar >= 0) {
      p = lastStar + 1;
      s = ++resume;
    } else return false;
  }
  while (pattern[p] === star) p++;
  return p === pattern.length;
}

/** `*` is any text, `?` one character. */
export function matchWildcard(pattern: string, text: string): boolean {
  if (pattern.includes('?')) return matchSequence([...pattern], [...text], '*', (a, b) => a === '?' || a === b);
  if (!pattern.includes('*')) return pattern === text;
  const start = pattern.indexOf('*');
  const end = pattern.lastIndexOf('*');
  const last = pattern.slice(end + 1);
  if (!text.endsWith(last) || !text.startsWith(pattern.slice(0, start))) return false;
  if (start === end) return start <= text.length - last.length;
  let at = start;
  for (const piece of pattern.slice(start, end).split('*')) {
    at = text.indexOf(piece, at);
    if (at < 0) return false;
    at += piece.length;
  }
  return at <= text.length - last.length;
}

/** `**` is any number of segments. */
export const matchSegments = (pattern: string[], segments: string[]): boolean =>
  matchSequence(pattern, segments, '**', matchWildcard);
