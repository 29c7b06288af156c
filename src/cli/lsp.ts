import { createConnection } from 'vscode-languageserver/node';
import { serve } from '../lsp/server.ts';

export function lsp(): void {
  serve(createConnection(process.stdin, process.stdout));
}
