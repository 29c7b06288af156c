// Whole hook processes, beside an empty Node script and cc-safety-net.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { built, CHECKOUT, interleaved, peakMemory, report, runNode, scratch } from './measure.mjs';

// COMMANDS names a JSONL file of `{ "command": … }`, such as real agents' commands. They are data, and are never run.
const SAMPLE = readFileSync(process.env.COMMANDS ?? join(CHECKOUT, 'test/fixtures/corpus/tasks.jsonl'), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line))
  .filter(({ expect = 'pass' }) => expect === 'pass')
  .map(({ command }) => command);
const POWERSHELL = [
  'git status --short; npm test 2>&1 | Select-Object -Last 20',
  'Get-ChildItem src -Recurse -Filter *.ts | Select-String TODO',
  'Get-Content package.json | ConvertFrom-Json',
];

const call = (root, tool_name, tool_input) => ({
  cwd: root,
  args: [join(root, '.claude/hooks/hookrules.cjs'), 'PreToolUse'],
  input: JSON.stringify({ session_id: 'bench', hook_event_name: 'PreToolUse', cwd: root, tool_name, tool_input }),
});
const shell = (root, command) => call(root, 'Bash', { command });

const recommended = built('recommended', 'use "std/recommended"\n');
const starter = built('starter', 'use "std/recommended"\nuse "std/undo"\nuse "std/redact"\n');
const file_path = scratch('home/recommended/src/index.ts', 'export {};\n');
const peer = join(CHECKOUT, 'bench/node_modules/cc-safety-net/dist/bin/cc-safety-net.js');

/** Every job gets the same command in a round, and the rounds are spread evenly over the sample. */
function inTurn(commands, make) {
  let round = 0;
  return () => runNode({ ...make(commands[(round++ * 97) % commands.length]), status: [0, 2] });
}

const ordinary = shell(recommended, 'git status --short && npm test 2>&1 | tail -n 20');
const empty = { ...ordinary, args: [scratch('empty.cjs', '')] };
const once = (it) => () => runNode(it);
const time = await interleaved({
  empty: once(empty),
  peer: inTurn(SAMPLE, (command) => ({ ...shell(recommended, command), args: [peer, 'hook', '--coding-cli'] })),
  sample: inTurn(SAMPLE, (command) => shell(recommended, command)),
  starter: inTurn(SAMPLE, (command) => shell(starter, command)),
  powershell: inTurn(POWERSHELL, (command) => call(recommended, 'PowerShell', { command })),
  denied: once({ ...shell(recommended, 'git push --force origin main'), status: 2 }),
  read: once(call(recommended, 'Read', { file_path })),
  write: once(call(recommended, 'Write', { file_path, content: 'export const answer = 42;\n'.repeat(100) })),
});

report('cc-safety-net, the sample / empty script', time.peer, time.empty);
report('std/recommended, the sample / empty script', time.sample, time.empty, 1.9);
report('std/recommended, the sample / cc-safety-net', time.sample, time.peer, 0.68);
report('with std/undo and std/redact / empty script', time.starter, time.empty);
report('PowerShell call / empty script', time.powershell, time.empty, 1.9);
report('denied shell call / empty script', time.denied, time.empty);
report('Read call / empty script', time.read, time.empty, 1.45);
report('Write call / empty script', time.write, time.empty);
report('peak memory, shell call / empty script', peakMemory(ordinary) / 1024, peakMemory(empty) / 1024, 1.25, 'MB');
