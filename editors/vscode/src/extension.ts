import { type ExtensionContext, window, workspace } from 'vscode';
import { LanguageClient } from 'vscode-languageclient/node';
import { findServer } from './server.ts';

let client: LanguageClient | undefined;

async function start(): Promise<void> {
  const setting = workspace.getConfiguration('hookrules').get('path', '');
  const folders = (workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
  client = new LanguageClient('hookrules', findServer(setting, folders), {
    documentSelector: [{ language: 'hookrules', scheme: 'file' }],
  });
  try {
    await client.start();
  } catch {
    window.showErrorMessage(
      'Could not start `hookrules lsp`. Install hookrules in this project, or set `hookrules.path`.',
    );
  }
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.dispose();
}

export function activate(context: ExtensionContext): Promise<void> {
  // Restarts queue up, so that quick edits to the setting cannot leave two servers running.
  let started = start();
  context.subscriptions.push(
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('hookrules.path')) started = started.then(deactivate).then(start, start);
    }),
  );
  return started;
}
