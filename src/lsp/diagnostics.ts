import { DiagnosticSeverity, type Diagnostic as Marker } from 'vscode-languageserver';
import type { Compilation } from '../compiler/compile.ts';
import { type Diagnostic, hasErrors } from '../compiler/diagnostic.ts';
import { failuresOf, runExamples } from '../examples/examples.ts';
import { rangeOf, type View, type Workspace } from './workspace.ts';

const markerOf = ({ severity, code, message, help, source, span }: Diagnostic): Marker => ({
  range: rangeOf(source, span),
  severity: severity === 'error' ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
  source: 'hookrules',
  code,
  message: help ? `${message}\n${help}` : message,
});

/** A fault that keeps the project from being read at all, such as an import past the size limit. */
const markerOfFault = (error: unknown): Marker => ({
  range: { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } },
  severity: DiagnosticSeverity.Error,
  source: 'hookrules',
  code: 'unreadable',
  message: error instanceof Error ? error.message : String(error),
});

async function diagnosticsOf(compilation: Compilation): Promise<Diagnostic[]> {
  const { diagnostics } = compilation;
  return hasErrors(diagnostics) ? diagnostics : [...diagnostics, ...failuresOf(await runExamples(compilation))];
}

/** Errors in other files keep the examples from running, so the `use` that leads to them says so. */
function brokenImports({ unit }: View, diagnostics: Diagnostic[]): Diagnostic[] {
  return unit.imports.flatMap(({ use, unit: { source } }) => {
    const first = diagnostics.find((it) => it.source === source && it.severity === 'error');
    if (!first || source === unit.source) return [];
    const message = `\`${source.name}\` has an error: ${first.message}`;
    return { severity: 'error', code: 'broken-import', message, source: unit.source, span: use.path.span };
  });
}

/** What `hookrules check` says of these files and of all that they are compiled with, by address. */
export async function markersFor(workspace: Workspace, uris: string[]): Promise<Map<string, Marker[]>> {
  const markers = new Map<string, Marker[]>();
  const found = new Map<Compilation, Diagnostic[]>();
  for (const uri of uris) {
    try {
      const view = workspace.view(uri);
      const { compilation } = view;
      const diagnostics = found.get(compilation) ?? (await diagnosticsOf(compilation));
      found.set(compilation, diagnostics);
      for (const unit of compilation.units) {
        const own = diagnostics.filter(({ source }) => source === unit.source);
        const address = workspace.locate(unit, { start: 0, end: 0 }).uri;
        if (unit === view.unit) markers.set(uri, [...own, ...brokenImports(view, diagnostics)].map(markerOf));
        else if (own.length > 0 && !markers.has(address)) markers.set(address, own.map(markerOf));
      }
    } catch (error) {
      markers.set(uri, [markerOfFault(error)]);
    }
  }
  return markers;
}
