// Calls that ask git what they would lose, in a small repository and in one of 100,000 files.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { built, env, interleaved, report, runNode, scratch } from './measure.mjs';

const FILES = Number(process.env.FILES ?? 100_000);
const PER_FOLDER = 100;

/** All of it is committed, but for the ignored `node_modules` and one note. */
function repository(name, files) {
  const root = built(name, 'use "std/recommended"\nuse "std/undo"\n');
  scratch(`home/${name}/.gitignore`, 'node_modules\n');
  for (let at = 0; at < files; at++)
    scratch(`home/${name}/src/${Math.floor(at / PER_FOLDER)}/${at}.ts`, `export const n = ${at};\n`);
  for (let at = 0; at < files / 10; at++)
    scratch(`home/${name}/node_modules/${Math.floor(at / PER_FOLDER)}/${at}.js`, 'x\n');
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', '-c', 'gc.auto=0', ...args], {
      cwd: root,
      env,
    });
  git('add', '-A');
  git('commit', '-qm', 'first');
  scratch(`home/${name}/notes.md`, 'unsaved\n');
  return root;
}

const COMMANDS = ['rm -rf node_modules', 'rm -rf src/0', 'git reset --hard', 'git checkout -- src/0', 'rm notes.md'];
const empty = scratch('empty.cjs', '');

async function measure(root, label, target, rounds) {
  const call = (command, script) => ({
    cwd: root,
    args: [script, 'PreToolUse'],
    input: JSON.stringify({
      session_id: 'bench',
      hook_event_name: 'PreToolUse',
      cwd: root,
      tool_name: 'Bash',
      tool_input: { command },
    }),
  });
  const guard = join(root, '.claude/hooks/hookrules.cjs');
  const jobs = Object.fromEntries(COMMANDS.map((command) => [command, () => runNode(call(command, guard))]));
  jobs.empty = () => runNode(call('', empty));
  jobs.status = () => execFileSync('git', ['status', '--porcelain'], { cwd: root, env });
  const time = await interleaved(jobs, rounds);
  for (const command of COMMANDS) report(`${command}, ${label} / empty script`, time[command], time.empty, target);
  report(`git status alone, ${label} / empty script`, time.status, time.empty);
}

await measure(repository('small', 500), '500 files', 3);
await measure(repository('large', FILES), `${FILES} files`, undefined, Number(process.env.ROUNDS ?? 20));
