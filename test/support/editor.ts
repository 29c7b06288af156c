import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { pathToFileURL } from 'node:url';
import { createProtocolConnection } from 'vscode-languageserver/node';
import { CLI } from './project.ts';

/** `hookrules lsp --stdio` as a process, behind the protocol's own client library. */
export async function editor(project, capabilities = {}) {
  const server = spawn(process.execPath, [CLI, 'lsp', '--stdio'], { cwd: project.root, env: project.env });
  const exited = once(server, 'exit');
  const connection = createProtocolConnection(server.stdout, server.stdin);
  const [published, versions, registered] = [new Map(), new Map(), []];
  connection.onNotification('textDocument/publishDiagnostics', (params) => published.set(params.uri, params));
  connection.onRequest('client/registerCapability', ({ registrations }) => void registered.push(...registrations));
  connection.listen();
  const initialized = await connection.sendRequest('initialize', { processId: null, rootUri: null, capabilities });
  await connection.sendNotification('initialized', {});

  let version = 0;
  const uriOf = (file) => (file.startsWith('untitled:') ? file : pathToFileURL(project.path(file)).href);
  const self = {
    connection,
    initialized,
    registered,
    uriOf,
    /** Opens the file with this text, or changes it: to a whole text, or by a list of the protocol's changes. */
    async type(file, text) {
      const textDocument = { uri: uriOf(file), version: ++version };
      const contentChanges = typeof text === 'string' ? [{ text }] : text;
      if (versions.has(file))
        await connection.sendNotification('textDocument/didChange', { textDocument, contentChanges });
      else
        await connection.sendNotification('textDocument/didOpen', {
          textDocument: { ...textDocument, languageId: 'hookrules', text },
        });
      versions.set(file, version);
    },
    async close(file) {
      versions.delete(file);
      await connection.sendNotification('textDocument/didClose', { textDocument: { uri: uriOf(file) } });
    },
    /** Those of the file's latest text, once they have come. */
    diagnostics(file) {
      const latest = published.get(uriOf(file));
      return latest?.version === versions.get(file) ? latest?.diagnostics : undefined;
    },
    /** Types the text, and makes a request with the cursor at its `‸`. */
    async ask(method, marked, file = 'rules/main.rules') {
      const lines = marked.slice(0, marked.indexOf('‸')).split('\n');
      await self.type(file, marked.replace('‸', ''));
      const position = { line: lines.length - 1, character: lines.at(-1).length };
      return connection.sendRequest(`textDocument/${method}`, { textDocument: { uri: uriOf(file) }, position });
    },
    /** Gives the server's exit code. */
    async quit() {
      await connection.sendRequest('shutdown');
      await connection.sendNotification('exit');
      const [code] = await exited;
      connection.dispose();
      return code;
    },
  };
  return self;
}

export const range = (line, start, end) => ({ start: { line, character: start }, end: { line, character: end } });
