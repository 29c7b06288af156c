import {
  type Connection,
  DidChangeWatchedFilesNotification,
  type TextDocumentPositionParams,
  TextDocumentSyncKind,
  TextDocuments,
  type TextEdit,
} from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { VERSION } from '../build/package.ts';
import { format } from '../compiler/format.ts';
import { completionsAt } from './completion.ts';
import { markersFor } from './diagnostics.ts';
import { meaningAt } from './meaning.ts';
import { rangeOf, type View, Workspace } from './workspace.ts';

/** Keystrokes closer together than this are checked once. */
const TYPING_MS = 150;

/** Nothing for a file with a syntax error, which its diagnostics point out. */
function formatting(document: TextDocument | undefined): TextEdit[] {
  if (!document) return [];
  const source = { name: document.uri, text: document.getText() };
  const result = format(source);
  if (!('text' in result) || result.text === source.text) return [];
  return [{ range: rangeOf(source, { start: 0, end: source.text.length }), newText: result.text }];
}

/** Checks all open files after each change, since one file's text decides what is right in another. */
function publishDiagnostics(connection: Connection, documents: TextDocuments<TextDocument>): void {
  let published = new Set<string>();
  let timer: NodeJS.Timeout | undefined;
  const publish = async (): Promise<void> => {
    const turn = timer;
    const open = documents.all();
    const markers = await markersFor(
      new Workspace(open),
      open.map(({ uri }) => uri),
    );
    if (turn !== timer) return;
    for (const uri of new Set([...published, ...markers.keys()]))
      connection.sendDiagnostics({ uri, version: documents.get(uri)?.version, diagnostics: markers.get(uri) ?? [] });
    published = new Set(markers.keys());
  };
  const schedule = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => publish().catch((error: unknown) => connection.console.error(String(error))), TYPING_MS);
  };
  documents.onDidChangeContent(schedule);
  documents.onDidSave(schedule);
  documents.onDidClose(schedule);
  connection.onDidChangeWatchedFiles(schedule);
}

export function serve(connection: Connection): void {
  const documents = new TextDocuments(TextDocument);
  let canWatch = false;

  connection.onInitialize(({ capabilities }) => {
    canWatch = capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration === true;
    return {
      serverInfo: { name: 'hookrules', version: VERSION },
      capabilities: {
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
        completionProvider: { triggerCharacters: ['$', '.', '"', '/', '{'] },
        hoverProvider: true,
        definitionProvider: true,
        documentFormattingProvider: true,
      },
    };
  });
  connection.onInitialized(() => {
    if (!canWatch) return;
    connection.client
      .register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern: '**/*.rules' }] })
      .catch((error: unknown) => connection.console.warn(`Files that change on disk are not watched: ${error}`));
  });

  const atCursor =
    <T>(answer: (view: View, offset: number, workspace: Workspace) => T | undefined) =>
    ({ textDocument: { uri }, position }: TextDocumentPositionParams): T | null => {
      const document = documents.get(uri);
      if (!document) return null;
      const workspace = new Workspace(documents.all());
      return answer(workspace.view(uri), document.offsetAt(position), workspace) ?? null;
    };
  connection.onCompletion(atCursor(completionsAt));
  connection.onHover(
    atCursor((view, offset) => {
      const meaning = meaningAt(view, offset);
      if (!meaning) return undefined;
      return { contents: { kind: 'markdown', value: meaning.note }, range: rangeOf(view.unit.source, meaning.span) };
    }),
  );
  connection.onDefinition(
    atCursor((view, offset, workspace) => {
      const definition = meaningAt(view, offset)?.definition;
      return definition && workspace.locate(definition.unit, definition.span);
    }),
  );
  connection.onDocumentFormatting(({ textDocument: { uri } }) => formatting(documents.get(uri)));

  publishDiagnostics(connection, documents);
  documents.listen(connection);
  connection.listen();
}
