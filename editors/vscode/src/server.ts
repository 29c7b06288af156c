import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';

export interface Launch {
  command: string;
  args: string[];
  options: { cwd?: string; env?: NodeJS.ProcessEnv; shell?: boolean };
}

const ARGUMENTS = ['lsp', '--stdio'];
const INSTALLED_SCRIPT = 'node_modules/hookrules/lib/src/cli/main.js';

/** How to start the language server: the setting, else a workspace folder's own copy, else the one on `PATH`. */
export function findServer(setting: string, folders: string[]): Launch {
  const cwd = folders[0];
  const configured = setting === basename(setting) ? setting : resolve(cwd ?? '', setting);
  const command = configured || folders.map((folder) => join(folder, INSTALLED_SCRIPT)).find(existsSync) || 'hookrules';
  if (command.endsWith('.js')) {
    // The editor's own Node, because an editor started from the desktop often has none on its PATH.
    const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
    return { command: process.execPath, args: [command, ...ARGUMENTS], options: { cwd, env } };
  }
  // On Windows npm installs a .cmd file, which only a shell can start.
  const shell = process.platform === 'win32';
  return {
    command: shell && command.includes(' ') ? `"${command}"` : command,
    args: ARGUMENTS,
    options: { cwd, shell },
  };
}
