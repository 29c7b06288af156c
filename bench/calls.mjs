// Whole hook processes, beside an empty Node script and cc-safety-net.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { built, CHECKOUT, interleaved, peakMemory, report, runNode, scratch } from './measure.mjs';

const ORDINARY = 'git status --short && npm test 2>&1 | tail -n 20';
const WITH_FILES = "mkdir -p build && grep -rn 'TODO' src/*.ts > build/todo.txt; cat package.json; rm -rf build/old";

const call = (root, tool_name, tool_input) => ({
  cwd: root,
  args: [join(root, '.claude/hooks/hookrules.cjs'), 'PreToolUse'],
  input: JSON.stringify({ session_id: 'bench', hook_event_name: 'PreToolUse', cwd: root, tool_name, tool_input }),
});
const shell = (root, command) => call(root, 'Bash', { command });

const recommended = built('recommended', 'use "std/recommended"\n');
const worked = built('worked', readFileSync(join(CHECKOUT, 'rules/main.rules'), 'utf8'));
const file_path = join(recommended, 'src/index.ts');
const ordinary = shell(recommended, ORDINARY);
const peer = join(CHECKOUT, 'bench/node_modules/cc-safety-net/dist/bin/cc-safety-net.js');

const calls = {
  empty: { ...ordinary, args: [scratch('empty.cjs', '')] },
  peer: { ...ordinary, args: [peer, 'hook', '--coding-cli'] },
  ordinary,
  withFiles: shell(recommended, WITH_FILES),
  denied: { ...shell(recommended, 'git reset --hard origin/main'), status: 2 },
  read: call(recommended, 'Read', { file_path }),
  write: call(recommended, 'Write', { file_path, content: 'export const answer = 42;\n'.repeat(100) }),
  worked: shell(worked, ORDINARY),
  approved: shell(worked, 'git status --short'),
};
const jobs = Object.fromEntries(Object.entries(calls).map(([name, it]) => [name, () => runNode(it)]));
const time = await interleaved(jobs);

report('cc-safety-net / empty script', time.peer, time.empty);
report('shell call, std/recommended / empty script', time.ordinary, time.empty, 1.5);
report('shell call with files and a glob / empty script', time.withFiles, time.empty, 1.5);
report('denied shell call / empty script', time.denied, time.empty, 1.5);
report('shell call / cc-safety-net', time.ordinary, time.peer, 0.55);
report('Read call / empty script', time.read, time.empty, 1.25);
report('Write call / empty script', time.write, time.empty, 1.25);
report('shell call, rules/main.rules / empty script', time.worked, time.empty, 1.5);
report('approved shell call, rules/main.rules / empty script', time.approved, time.empty, 1.5);
report(
  'peak memory, shell call / empty script',
  peakMemory(ordinary) / 1024,
  peakMemory(calls.empty) / 1024,
  1.25,
  'MB',
);
