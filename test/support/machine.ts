import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const located = (name) => execFileSync('sh', ['-c', `command -v ${name}`], { encoding: 'utf8' }).trim();

/**
 * A folder to use as the whole PATH, so that no host of the real machine is found. It has `sh`, `git`, `node` and
 * `programs`, each of which only prints the text given. `node: false` leaves Node out.
 */
export function onlyPrograms(project, programs = {}) {
  const folder = join(project.base, `bin-${crypto.randomUUID()}`);
  mkdirSync(folder);
  for (const name of ['sh', 'git']) symlinkSync(located(name), join(folder, name));
  if (!('node' in programs)) symlinkSync(process.execPath, join(folder, 'node'));
  for (const [name, text] of Object.entries(programs))
    if (text) writeFileSync(join(folder, name), `#!/bin/sh\necho '${text}'\n`, { mode: 0o755 });
  return folder;
}

/** Runs `hookrules doctor --json` on such a machine. */
export function doctorOn(project, programs, { args = [], cwd = '.', env } = {}) {
  const options = { cwd: project.path(cwd), env: { PATH: onlyPrograms(project, programs), ...env } };
  const { stdout, status } = project.cli(['doctor', '--json', ...args], options);
  return { ...JSON.parse(stdout), status };
}

/** A report's errors, each as its host and code. */
export const errorsOf = ({ findings }) =>
  findings.flatMap(({ severity, host, code }) => (severity === 'error' ? [host, code].join(' ').trim() : []));
