// `hookrules replay` with std/recommended on 10,000 and 100,000 calls: peak memory, and time against calls.
import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const CLI = fileURLToPath(new URL('../lib/src/cli/main.js', import.meta.url));
const SIZES = [10_000, 100_000];
const MOST_MEGABYTES = 300;
/** Ten times the calls, and a tenth more for noise. */
const MOST_RATIO = 11;

/** Test data, never run. No two calls are alike, so nothing can be answered from memory. */
const COMMANDS = [
  (n) => `git status --short && git diff --stat src/file${n}.ts`,
  (n) => `npm test -- --reporter=dot test/case${n}.test.ts 2>&1 | tail -20`,
  (n) => `grep -rn "name${n}" src --include='*.ts' | head`,
  (n) => `cd src && sed -n '1,${n}p' index.ts`,
  (n) => `git add -A && git commit -m "$(cat <<'EOF'\nMend case ${n}\n\nNever rm -rf the cache.\nEOF\n)"`,
  (n) => `for f in a b c; do wc -l "src/$f${n}.ts"; done`,
  (n) => `cat > notes/${n}.md <<'EOF'\n${'A line of notes.\n'.repeat(20)}EOF`,
  (n) => `node -e "console.log(${n} * 2)"`,
  (n) => `git reset --hard HEAD~${n}`,
];
const OUTPUT = 'a line of output, as long as such lines are\n'.repeat(20);

function claudeRows(n, cwd) {
  const [id, common] = [`toolu_${n}`, { cwd, sessionId: 'bench', gitBranch: 'work' }];
  const edit = { file_path: `${cwd}/src/file${n}.ts`, old_string: 'a', new_string: 'b' };
  const [name, input] = n % 4 === 0 ? ['Edit', edit] : ['Bash', { command: COMMANDS[n % COMMANDS.length](n) }];
  const content = [{ type: 'tool_result', tool_use_id: id, content: OUTPUT }];
  return [
    { type: 'assistant', message: { content: [{ type: 'tool_use', id, name, input }] }, ...common },
    { type: 'user', message: { content }, toolUseResult: { stdout: OUTPUT, stderr: '' }, ...common },
  ];
}

function codexRows(n, cwd) {
  const command = ['/bin/bash', '-lc', COMMANDS[n % COMMANDS.length](n)];
  const item = { type: 'CommandExecution', id: `exec-${n}`, command, cwd: `file://${cwd}`, aggregated_output: OUTPUT };
  return [{ type: 'event_msg', payload: { type: 'item_completed', item } }];
}

/** Half of the calls in one long transcript for each host. */
function writeTranscripts(folder, calls, cwd) {
  const append = (name, rows) =>
    appendFileSync(join(folder, name), rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
  mkdirSync(folder);
  append('codex.jsonl', [{ type: 'session_meta', payload: { cwd, git: { branch: 'work' } } }]);
  for (let from = 0; from < calls / 2; from += 1000) {
    const numbers = Array.from({ length: 1000 }, (_, index) => from + index);
    append(
      'claude.jsonl',
      numbers.flatMap((n) => claudeRows(n, cwd)),
    );
    append(
      'codex.jsonl',
      numbers.flatMap((n) => codexRows(n, cwd)),
    );
  }
}

function measure(base, calls) {
  const [root, folder, peak] = ['project', `calls-${calls}`, 'peak'].map((name) => join(base, name));
  writeTranscripts(folder, calls, root);
  const start = performance.now();
  const ran = spawnSync(process.execPath, ['--require', join(base, 'peak.cjs'), CLI, 'replay', '--json', folder], {
    cwd: root,
    env: { HOME: base, PEAK: peak },
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  const seconds = (performance.now() - start) / 1000;
  const report = ran.status === 0 && JSON.parse(ran.stdout);
  if (report.calls !== calls) throw new Error(`Not all calls were judged.\n${ran.stderr}`);
  const stopped = report.verdicts.deny + report.verdicts.ask;
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(readFileSync(peak, 'utf8'));
  return { calls, stopped, seconds, cpu: (userCPUTime + systemCPUTime) / 1e6, megabytes: (maxRSS * 1024) / 1e6 };
}

const base = realpathSync(mkdtempSync(join(tmpdir(), 'hookrules-bench-')));
try {
  mkdirSync(join(base, 'project/rules'), { recursive: true });
  writeFileSync(join(base, 'project/rules/main.rules'), 'use "std/recommended"\n');
  writeFileSync(
    join(base, 'peak.cjs'),
    "process.on('exit', () => require('fs').writeFileSync(process.env.PEAK, JSON.stringify(process.resourceUsage())));",
  );
  const [small, large] = SIZES.map((calls) => measure(base, calls));
  console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0]?.model}`);
  for (const { calls, stopped, seconds, cpu, megabytes } of [small, large])
    console.log(
      `${calls} calls, ${stopped} stopped: ${seconds.toFixed(1)} s, ${cpu.toFixed(1)} s of CPU, ${megabytes.toFixed(0)} MB at the peak`,
    );
  // Other work on the machine stretches the clock, so the limit is on CPU time.
  const ratio = large.cpu / small.cpu;
  console.log(
    `Ten times the calls took ${(large.seconds / small.seconds).toFixed(1)} times as long, and ${ratio.toFixed(1)} times the CPU.`,
  );
  process.exitCode = large.megabytes < MOST_MEGABYTES && ratio <= MOST_RATIO ? 0 : 1;
} finally {
  rmSync(base, { recursive: true, force: true });
}
