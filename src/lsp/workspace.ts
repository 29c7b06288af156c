import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { Location, Position, Range } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { compileProject, findProject, findRoot, type Project } from '../build/sources.ts';
import type { Compilation } from '../compiler/compile.ts';
import { positionOf, type Source, type Span } from '../compiler/diagnostic.ts';
import type { Unit } from '../compiler/files.ts';

/** An open file, compiled with the rest of its project. */
export interface View {
  compilation: Compilation;
  unit: Unit;
}

/** A file's real path, as the compiler names it. One that is not saved yet may still be in a folder behind a link. */
const realPathOf = (path: string): string =>
  existsSync(path) || dirname(path) === path ? realpathSync(path) : join(realPathOf(dirname(path)), basename(path));

const pathOf = (uri: string): string =>
  uri.startsWith('file:') ? fileURLToPath(uri) : join(process.cwd(), encodeURIComponent(uri));

export function rangeOf(source: Source, { start, end }: Span): Range {
  const at = (offset: number): Position => {
    const { line, column } = positionOf(source, offset);
    return { line: line - 1, character: column - 1 };
  };
  return { start: at(start), end: at(end) };
}

/** The open files and the disk at one moment. Each project is compiled once. */
export class Workspace {
  private readonly drafts = new Map<string, string>();
  private readonly uris = new Map<string, string>();
  private readonly compilations = new Map<string, Compilation>();

  constructor(documents: TextDocument[]) {
    for (const document of documents) {
      const id = realPathOf(pathOf(document.uri));
      this.drafts.set(id, document.getText());
      this.uris.set(id, document.uri);
    }
  }

  /** A file that its project does not use is compiled by itself, as `hookrules check FILE` would. */
  view(uri: string): View {
    const id = realPathOf(pathOf(uri));
    const root = findRoot(dirname(pathOf(uri))) ?? findRoot(dirname(id));
    const alone: Project = { root: root ?? dirname(id), entries: [id] };
    for (const project of root ? [this.projectAt(realPathOf(root)), alone] : [alone]) {
      const key = project.entries.join('\0');
      const compilation = this.compilations.get(key) ?? compileProject(project, this.drafts);
      this.compilations.set(key, compilation);
      const unit = compilation.units.find((it) => it.id === id);
      if (unit) return { compilation, unit };
    }
    throw new Error(`${uri} is not among the files compiled for it`);
  }

  /** An open file keeps the address by which the editor knows it. */
  locate({ id, source }: Unit, span: Span): Location {
    return { uri: this.uris.get(id) ?? pathToFileURL(id).href, range: rangeOf(source, span) };
  }

  private projectAt(root: string): Project {
    const isEntry = (id: string): boolean =>
      dirname(id) === join(root, 'rules') && /^[^.].*\.rules$/.test(basename(id));
    const unsaved = [...this.drafts.keys()].filter((id) => isEntry(id) && !existsSync(id));
    return { root, entries: [...findProject(root).entries, ...unsaved].sort() };
  }
}
