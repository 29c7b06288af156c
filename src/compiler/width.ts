const WIDE =
  /^[\u1100-\u115F\u2E80-\u303E\u3041-\uA4CF\uA960-\uA97F\uAC00-\uD7A3\uF900-\uFAFF\uFE30-\uFE6F\uFF01-\uFF60\uFFE0-\uFFE6\u{20000}-\u{3FFFD}\p{Emoji_Presentation}]/u;

/** How many terminal columns a line takes: two for East Asian letters and emoji, none for combining marks. */
export function widthOf(line: string): number {
  if (/^[ -~]*$/.test(line)) return line.length;
  let width = 0;
  for (const character of line) {
    if (!/[\p{Mn}\p{Me}\p{Cf}\u1160-\u11FF]/u.test(character)) width += WIDE.test(character) ? 2 : 1;
  }
  return width;
}
