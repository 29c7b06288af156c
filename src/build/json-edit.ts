import { findNodeAtLocation, type JSONPath, type Node, parseTree } from 'jsonc-parser';

const endOf = (node: Node): number => node.offset + node.length;

/**
 * Edits valid JSON text in place. The library's own `modify` reformats the lines around an edit; here no byte outside
 * the edited value changes, and `remove` undoes `append` exactly.
 */
export class JsonText {
  private readonly newline: string;
  /** Empty for a file that is all on one line. */
  private readonly indent: string;

  constructor(
    public text: string,
    /** For a text that shows no indentation of its own. */
    indent = '  ',
  ) {
    this.newline = text.includes('\r\n') ? '\r\n' : '\n';
    const isCompact = text.includes('"') && !text.trim().includes('\n') && !/^\s*\{ /.test(text);
    this.indent = /\n([ \t]+)"/.exec(text)?.[1] ?? (isCompact ? '' : indent);
  }

  private node(path: JSONPath): Node {
    return findNodeAtLocation(parseTree(this.text) as Node, path) as Node;
  }

  private splice(start: number, end: number, text: string): void {
    this.text = this.text.slice(0, start) + text + this.text.slice(end);
  }

  private marginAt(offset: number): string {
    return /^[ \t]*/.exec(this.text.slice(this.text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
  }

  private print(value: unknown, margin: string): string {
    // Formatters keep a short list of texts on one line.
    const text = JSON.stringify(value, null, this.indent).replace(
      /\[\n\s*((?:"[\w=\\ ]*",?\n\s*)+)\]/g,
      (_, list) => `[${list.trim().replace(/\n\s*/g, ' ')}]`,
    );
    return text.replaceAll('\n', this.newline + margin);
  }

  private membersOf(path: JSONPath): string[] {
    return (this.node(path).children ?? []).map((child) => this.text.slice(child.offset, endOf(child)));
  }

  private onOneLine(path: JSONPath): string {
    const pad = this.node(path).type === 'object' ? ' ' : '';
    return pad + this.membersOf(path).join(', ') + pad;
  }

  /** Puts a container's members on one line, as a formatter does with a short one. */
  join(path: JSONPath): void {
    this.setInside(path, this.onOneLine(path));
  }

  /** The reverse, which a formatter would do once we add to it. Says whether the container was on such a line. */
  split(path: JSONPath): boolean {
    const inside = this.inside(path);
    if (!this.indent || !inside.trim() || inside.includes('\n') || inside !== this.onOneLine(path)) return false;
    const line = this.newline + this.marginAt(this.node(path).offset);
    this.setInside(
      path,
      this.membersOf(path)
        .map((member) => line + this.indent + member)
        .join(',') + line,
    );
    return true;
  }

  /** The text between a container's brackets. */
  inside(path: JSONPath): string {
    const node = this.node(path);
    return this.text.slice(node.offset + 1, endOf(node) - 1);
  }

  setInside(path: JSONPath, text: string): void {
    const node = this.node(path);
    this.splice(node.offset + 1, endOf(node) - 1, text);
  }

  replace(path: JSONPath, value: unknown): void {
    const node = this.node(path);
    this.splice(node.offset, endOf(node), this.print(value, this.marginAt(node.offset)));
  }

  /** Adds a last member to an array, or with `key` to an object. */
  append(path: JSONPath, value: unknown, key?: string): void {
    const parent = this.node(path);
    const outer = this.marginAt(parent.offset);
    const margin = outer + this.indent;
    const lineAt = (at: string): string => (this.indent ? this.newline + at : '');
    const label = key === undefined ? '' : `${JSON.stringify(key)}:${this.indent ? ' ' : ''}`;
    const member = lineAt(margin) + label + this.print(value, margin);
    const last = parent.children?.at(-1);
    if (last) this.splice(endOf(last), endOf(last), `,${member}`);
    else this.splice(parent.offset + 1, endOf(parent) - 1, member + lineAt(outer));
  }

  remove(path: JSONPath): void {
    const value = this.node(path);
    const member = value.parent?.type === 'property' ? value.parent : value;
    const parent = member.parent as Node;
    const siblings = parent.children as Node[];
    const [before, after] = [siblings[siblings.indexOf(member) - 1], siblings[siblings.indexOf(member) + 1]];
    if (before) this.splice(endOf(before), endOf(member), '');
    else if (after) this.splice(member.offset, after.offset, '');
    else this.splice(parent.offset + 1, endOf(parent) - 1, '');
  }
}
