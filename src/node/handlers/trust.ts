import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { valueAt } from '../../runtime/values/json.ts';

function isTrusted(projects: unknown, folder: string): boolean {
  if (valueAt(projects, [folder.replaceAll('\\', '/'), 'hasTrustDialogAccepted']) === true) return true;
  return dirname(folder) !== folder && isTrusted(projects, dirname(folder));
}

function trustedProjects(): unknown {
  const { CLAUDE_CONFIG_DIR, HOME, USERPROFILE } = process.env;
  try {
    return JSON.parse(readFileSync(join(CLAUDE_CONFIG_DIR || HOME || USERPROFILE || '', '.claude.json'), 'utf8'))
      .projects;
  } catch {
    return undefined;
  }
}

/** A headless Claude Code runs a project's hooks in a folder that nobody has trusted, but skips its plugins in silence. */
export function untrustedNotices(root: string): string[] {
  if (!existsSync(join(root, '.claude/skills/hookrules-review')) || isTrusted(trustedProjects(), root)) return [];
  return [
    'hookrules: rules with `review` or `hook mcp__…` do not hold in a folder that is not trusted. Start `claude` here and trust it, or add: --plugin-dir .claude/skills/hookrules-review',
  ];
}
