import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { afterAll } from 'vitest';
import { planInstall } from '../../src/build/plan.ts';
import { compileProject, findProject } from '../../src/build/sources.ts';
import { writeAll } from '../../src/build/write.ts';
import { render } from '../../src/compiler/render.ts';

export const CHECKOUT = resolve(import.meta.dirname, '../..');
export const CLI = join(CHECKOUT, 'lib/src/cli/main.js');

export const SETTINGS = { claude: '.claude/settings.json', codex: '.codex/hooks.json' };

function answered(ran) {
  const answer = ran.stdout ? JSON.parse(ran.stdout) : undefined;
  const own = answer?.hookSpecificOutput;
  return {
    ...ran,
    answer,
    verdict: own?.permissionDecision ?? (answer?.decision === 'block' || ran.status === 2 ? 'deny' : 'pass'),
    reason: own?.permissionDecisionReason ?? answer?.reason,
  };
}

const made = [];
afterAll(() => {
  for (const folder of made) rmSync(folder, { recursive: true, force: true });
});

/** A throwaway project beside a throwaway home. Both go when the test file ends. */
export function project(files = {}, { git = true, name = 'project', branch = 'work' } = {}) {
  const base = realpathSync(mkdtempSync(join(tmpdir(), 'hookrules-')));
  made.push(base);
  const [root, home, temp] = [name, 'home', 'tmp'].map((it) => join(base, it));
  for (const folder of [root, home, temp]) mkdirSync(folder, { recursive: true });
  const env = { PATH: process.env.PATH, HOME: home, TMPDIR: temp };

  const self = {
    base,
    root,
    home,
    env,
    path: (file) => resolve(root, file),
    exists: (file) => existsSync(self.path(file)),
    read: (file) => readFileSync(self.path(file), 'utf8'),
    /** What `log` wrote to a file. */
    records: (file) => self.read(file).trimEnd().split('\n').map(JSON.parse),
    write(contents) {
      for (const [file, text] of Object.entries(contents)) {
        mkdirSync(dirname(self.path(file)), { recursive: true });
        writeFileSync(self.path(file), text);
      }
    },
    git: (...args) =>
      execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], {
        cwd: root,
        env,
        encoding: 'utf8',
        stdio: 'pipe',
      }),
    /** Runs Node here. `options` are those of `spawnSync`; `env` adds to the emptied environment. */
    node: (args, options = {}) =>
      spawnSync(process.execPath, args, {
        cwd: root,
        encoding: 'utf8',
        maxBuffer: 2 ** 28,
        ...options,
        env: { ...env, ...options.env },
      }),
    cli: (args, options) => self.node([CLI, ...args], options),
    /** Builds in this process, which is quicker than the command. */
    async build() {
      const compilation = compileProject(findProject(root));
      const errors = compilation.diagnostics.filter(({ severity }) => severity === 'error');
      if (errors.length > 0) throw new Error(errors.map((it) => render(it, { colour: false })).join('\n'));
      writeAll(await planInstall(compilation, 'project', root), root);
      return self;
    },
    script: (host) => self.path(`.${host}/hooks/hookrules.cjs`),
    /** Hands a payload to the emitted script, as a process. */
    fire(host, payload, options) {
      const full = { session_id: 'test', cwd: root, hook_event_name: 'PreToolUse', ...payload };
      const ran = self.node([self.script(host), full.hook_event_name], { input: JSON.stringify(full), ...options });
      return answered(ran);
    },
    /** The same through the command in a settings file, as the host runs it. A host keeps the `settings` that it has read. */
    enter(host, payload, { settings = self.read(SETTINGS[host]), cwd = root, env: more } = {}) {
      const full = { session_id: 'test', cwd, hook_event_name: 'PreToolUse', ...payload };
      const { command } = JSON.parse(settings).hooks[full.hook_event_name].at(-1).hooks[0];
      const options = { cwd, env: { ...env, CLAUDE_PROJECT_DIR: root, ...more }, input: JSON.stringify(full) };
      return answered(spawnSync('/bin/sh', ['-c', command], { ...options, encoding: 'utf8', maxBuffer: 2 ** 28 }));
    },
  };
  self.write(files);
  if (git) self.git('init', '-q', '-b', branch);
  return self;
}

/** A project in which these rules are built. */
export const guarded = (rules, files = {}, options = {}) =>
  project({ 'rules/main.rules': rules, ...files }, options).build();

export const bash = (command) => ({ tool_name: 'Bash', tool_input: { command } });
