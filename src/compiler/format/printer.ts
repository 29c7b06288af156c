import widthOf from 'string-width';
import { type Between, hasComments } from './comments.ts';

const LINE_WIDTH = 120;
export const INDENT = '  ';

/**
 * The space before a token. A comment in it always breaks the line. Otherwise, in a group that does not fit, `line`
 * and `closing` break, `fill` breaks when what follows would not fit, and `fixed` holds.
 */
export interface Gap {
  kind: 'fixed' | 'fill' | 'line' | 'closing';
  flat: ' ' | '';
  /** Written before the line break: a list's trailing comma. */
  suffix?: string;
  between?: Between;
}

/** The lines of a `"""` block, indented to suit where it lands. */
interface Block {
  kind: 'block';
  lines: string[];
}

export interface Group {
  kind: 'group';
  parts: Part[];
  /** On one line; infinite when it cannot be. */
  width: number;
}

export type Part = string | Gap | Block | Group;

export function flatWidth(part: Part): number {
  if (typeof part === 'string') return part.includes('\n') ? Infinity : widthOf(part);
  if (part.kind === 'group') return part.width;
  return part.kind === 'block' || hasComments(part.between) ? Infinity : part.flat.length;
}

export const group = (parts: Part[]): Group => ({
  kind: 'group',
  parts,
  width: parts.reduce((width, part) => width + flatWidth(part), 0),
});

const mayBreak = (part: Part): boolean =>
  typeof part !== 'string' && 'flat' in part && (part.kind !== 'fixed' || hasComments(part.between));

/** The width of what must share a line with `parts[index]`, after it. `tail` is the same for the group as a whole. */
function widthAfter(parts: Part[], index: number, tail: number): number {
  let width = 0;
  for (let at = index + 1; ; at++) {
    const part = parts[at];
    if (part === undefined) return width + tail;
    if (mayBreak(part)) return width + (typeof part !== 'string' && 'suffix' in part ? 1 : 0);
    width += flatWidth(part);
  }
}

class Printer {
  text = '';
  private column = 0;
  private indent = '';

  print({ parts, width }: Group, tail: number): void {
    const broken = this.column + width + tail > LINE_WIDTH;
    // Relative to the line that the group starts on, so that a closing bracket lines up with that line.
    const outer = this.indent;
    for (const [index, part] of parts.entries()) {
      if (typeof part === 'string') this.write(part);
      else if (part.kind === 'group') this.print(part, widthAfter(parts, index, tail));
      else if (part.kind === 'block') this.writeBlock(part);
      else {
        const overflows = () => this.column + part.flat.length + widthAfter(parts, index, tail) > LINE_WIDTH;
        const breaks = broken && (part.kind === 'fill' ? overflows() : part.kind !== 'fixed');
        if (breaks || hasComments(part.between)) this.breakLine(part, outer);
        else this.write(part.flat);
      }
    }
  }

  private write(text: string): void {
    this.text += text;
    const lastLine = text.lastIndexOf('\n') + 1;
    this.column = (lastLine > 0 ? 0 : this.column) + widthOf(text.slice(lastLine));
  }

  private writeBlock({ lines }: Block): void {
    const body = lines.map((line) => (line ? `${this.indent}${INDENT}${line}\n` : '\n')).join('');
    this.write(`"""\n${body}${this.indent}"""`);
  }

  private breakLine({ kind, suffix = '', between }: Gap, outer: string): void {
    const inner = outer + INDENT;
    this.write(between?.trailing ? `${suffix} ${between.trailing}` : suffix);
    for (const { text } of between?.ownLine ?? []) this.write(`\n${inner}${text}`);
    this.indent = kind === 'closing' ? outer : inner;
    this.write(`\n${this.indent}`);
  }
}

export function print(statement: Group): string {
  const printer = new Printer();
  printer.print(statement, 0);
  return printer.text;
}
