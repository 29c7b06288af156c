import { existsSync } from 'node:fs';
import { planUninstall, siteOf } from '../build/plan.ts';
import { findRoot } from '../build/sources.ts';
import { isCurrent, writeAll } from '../build/write.ts';
import { ALL_HOSTS } from '../hosts/index.ts';
import { displayPath } from './build.ts';
import { type ExitCode, print, printJson } from './output.ts';

/** Needs no rules, so that it also works when they are broken or gone. */
export async function uninstall({ user, json }: { user?: boolean; json?: boolean }): Promise<ExitCode> {
  const cwd = process.cwd();
  const isInstalledHere = ALL_HOSTS.some((host) => existsSync(siteOf(host, 'project', cwd).script));
  const root = isInstalledHere ? cwd : (findRoot(cwd) ?? cwd);
  const changed = planUninstall(user ? 'user' : 'project', root).filter((output) => !isCurrent(output));
  writeAll(changed, root);
  const files = changed.map(({ path, text }) => ({
    path: displayPath(root, path),
    status: text === undefined ? 'removed' : 'restored',
  }));
  if (json) printJson({ ok: true, files });
  else if (files.length === 0) print('Nothing of hookrules is installed here.');
  else
    print(
      'Uninstalled. Your rules and logs are still there.',
      ...files.map(({ path, status }) => `  ${status} ${path}`),
    );
  return 0;
}
