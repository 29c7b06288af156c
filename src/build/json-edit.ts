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

  constructor(public text: string) {
    this.newline = text.includes('\r\n') ? '\r\n' : '\n';
    this.indent = /\n([ \t]+)"/.exec(text)?.[1] ?? (text.includes('"') && !text.trim().includes('\n') ? '' : '  ');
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
    return JSON.stringify(value, null, this.indent).replaceAll('\n', this.newline + margin);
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
