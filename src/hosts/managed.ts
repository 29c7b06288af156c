import type { HostName } from '../model/policy.ts';

export const PLATFORMS = ['linux', 'macos', 'windows'] as const;
export type Platform = (typeof PLATFORMS)[number];

export const THIS_PLATFORM: Platform =
  process.platform === 'win32' ? 'windows' : process.platform === 'darwin' ? 'macos' : 'linux';

/** Where each host looks for an organisation's settings. */
export const MANAGED_FOLDERS: Record<HostName, Record<Platform, string>> = {
  claude: {
    linux: '/etc/claude-code',
    macos: '/Library/Application Support/ClaudeCode',
    windows: 'C:/Program Files/ClaudeCode',
  },
  codex: { linux: '/etc/codex', macos: '/etc/codex', windows: 'C:/ProgramData/OpenAI/Codex' },
};

/** The file in that folder that holds our entries. Claude Code adds up its drop-ins, so ours is a file of its own. */
export const MANAGED_SETTINGS: Record<HostName, string> = {
  claude: 'managed-settings.d/hookrules.json',
  codex: 'hooks.json',
};
