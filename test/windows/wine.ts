import { spawnSync } from 'node:child_process';
import {
  closeSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { afterAll, beforeEach } from 'vitest';
import { CHECKOUT } from '../support/project.ts';

const WINE =
  process.env.HOOKRULES_WINE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'hookrules-wine');

export const isReady = existsSync(join(WINE, 'ready'));

beforeEach(({ skip }) => skip(!isReady, 'wine is not set up. Run: sh test/windows/setup.sh'));

const made = [];
afterAll(() => {
  for (const folder of made) rmSync(folder, { recursive: true, force: true });
});

const TOPS = { drive: ['prefix/drive_c', 'C:'], share: ['prefix/dosdevices/unc/server/share', '\\\\server\\share'] };

/** A throwaway project and home, on drive C: or on a share. `root`, `home` and `temp` are as Windows spells them. */
export function windowsProject(files = {}, where = 'drive') {
  const [top, volume] = TOPS[where];
  mkdirSync(join(WINE, top), { recursive: true });
  const base = mkdtempSync(join(WINE, top, 'test-'));
  made.push(base);
  const [root, home, temp] = ['My Project', 'home', 'scratch'].map((it) => `${volume}\\${basename(base)}\\${it}`);
  const path = (file) => join(base, 'My Project', file);
  for (const [file, text] of Object.entries({
    '../home/.keep': '',
    '../scratch/.keep': '',
    '.git/HEAD': 'ref: refs/heads/work\n',
    ...files,
  })) {
    mkdirSync(dirname(path(file)), { recursive: true });
    writeFileSync(path(file), text);
  }
  // Wine sets these from its registry, so they are set again once Node has started.
  const variables = { USERPROFILE: home, TEMP: temp, TMP: temp, ESBUILD_BINARY_PATH: `Z:${WINE}/esbuild/esbuild.exe` };
  writeFileSync(
    join(base, 'start.cjs'),
    `Object.assign(process.env, ${JSON.stringify(variables)}); delete process.env.HOME;`,
  );

  /** Node for Windows cannot open a Unix pipe, so its streams are files. */
  function node(args, input = '') {
    const streams = ['in', 'out', 'err'].map((name) => join(base, name));
    writeFileSync(streams[0], input);
    const stdio = streams.map((file, at) => openSync(file, at === 0 ? 'r' : 'w'));
    const argv = [join(WINE, 'node/bin/node.exe'), '--require', `${root}\\..\\start.cjs`, ...args];
    const env = { PATH: '/usr/bin:/bin', LC_ALL: 'C.UTF-8', WINEPATH: `Z:${join(WINE, 'node/bin')}` };
    const { status } = spawnSync(join(WINE, 'wine'), argv, { cwd: path('.'), stdio, env });
    for (const descriptor of stdio) closeSync(descriptor);
    return { status, stdout: readFileSync(streams[1], 'utf8'), stderr: readFileSync(streams[2], 'utf8') };
  }

  function fire(host, payload) {
    const full = { session_id: 'test', cwd: root, hook_event_name: 'PreToolUse', ...payload };
    const ran = node([`${root}\\.${host}\\hooks\\hookrules.cjs`, full.hook_event_name], JSON.stringify(full));
    if (ran.status !== 0 && ran.status !== 2) throw new Error(`the guard ended with ${ran.status}: ${ran.stderr}`);
    const answer = ran.stdout ? JSON.parse(ran.stdout) : {};
    const { permissionDecision = 'pass', permissionDecisionReason = '' } = answer.hookSpecificOutput ?? {};
    return { ...ran, answer, verdict: permissionDecision, reason: permissionDecisionReason };
  }

  /** Copies in the guards that were built on this machine, as a clone would have them. */
  function copyFrom(built) {
    for (const name of ['.claude', '.codex', 'rules']) cpSync(built.path(name), path(name), { recursive: true });
  }

  const cli = (...args) => node([`Z:${CHECKOUT}/lib/src/cli/main.js`, ...args]);

  return { root, home, temp, path, fire, copyFrom, cli, read: (file) => readFileSync(path(file), 'utf8') };
}
