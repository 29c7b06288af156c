import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { contextOf, HOSTS, noticeOf } from '../support/calls.ts';
import { bash, guarded } from '../support/project.ts';

const PATIENT = { timeout: 60_000 };

function isRunning(pid) {
  try {
    process.kill(Number(pid), 0);
    // In a container, a process that has ended may never be collected.
    return process.platform !== 'linux' || !readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z ');
  } catch {
    return false;
  }
}

describe.each(HOSTS)('on %s', (host) => {
  test("a command gets the host's payload, also as /dev/stdin, and need not read it", async () => {
    const project = await guarded('before Bash run `cat > one` run `cat /dev/stdin > two` run `true`');
    const payload = { ...bash(`echo ${'雪'.repeat(200_000)}`), session_id: 's', cwd: project.root };
    expect(project.fire(host, payload).stdout).toBe('');
    for (const file of ['one', 'two']) {
      expect(JSON.parse(project.read(file))).toEqual({ ...payload, hook_event_name: 'PreToolUse' });
    }
  });

  test('output and errors keep their order', async () => {
    const project = await guarded('before Bash say `echo 1 >&2; echo 2; echo 3 > /dev/stderr; echo 4`');
    expect(contextOf(project.fire(host, bash('ls')))).toBe('1\n2\n3\n4');
  });

  test('long output is cut to fit the host, keeping the end', async () => {
    const project = await guarded(
      'a: deny Bash when fails `seq 500000; echo 2 failed; false` reason "Red: {{output}}"',
    );
    const { reason } = project.fire(host, bash('ls'));
    expect(reason).toMatch(/^Red: .*cut.*\n499999\n500000\n2 failed \[a\]$/s);
    expect(reason.length).toBeLessThan(10_000);
  });

  test('a command that cannot start is unknown, and the person is told', async () => {
    const project = await guarded(
      `deny Bash when fails \`no-such-program\` or succeeds \`no-such-program\` reason "."
deny Bash when fails \`./not-executable\` reason "."`,
      { 'not-executable': 'exit 1' },
    );
    const fired = project.fire(host, bash('ls'));
    expect(fired.verdict).toBe('pass');
    expect(noticeOf(fired)).toMatch(/^`no-such-program` could not start: .*\n`.\/not-executable` could not start: .*$/);
  });
});

test('a timeout is unknown, and ends the whole process group', async () => {
  const project = await guarded(
    'deny Bash when fails `trap "" TERM; sleep 300 & echo $! > pid; wait; false` within 3 reason "."',
  );
  const fired = project.fire('claude', bash('ls'));
  expect([fired.verdict, noticeOf(fired)]).toEqual(['pass', expect.stringContaining('timed out after 3 s')]);
  await vi.waitFor(() => expect(isRunning(project.read('pid').trim())).toBe(false), PATIENT);
});

test('a command that is killed has failed', async () => {
  const project = await guarded('a: deny Bash when fails `kill -9 $$` reason "Killed."');
  expect(project.fire('claude', bash('ls')).reason).toBe('Killed. [a]');
});

test('a command that leaves something running has ended, and what it left goes on', async () => {
  const project = await guarded('before Bash say `sleep 300 & echo $!`');
  const pid = contextOf(project.fire('claude', bash('ls')));
  // An empty answer would be process 0, which is the whole group.
  expect(pid).toMatch(/^[1-9]\d*$/);
  expect(isRunning(pid)).toBe(true);
  process.kill(Number(pid));
});

test('a hook that the host gives up on takes its command with it', async () => {
  const project = await guarded('before Bash run `sleep 300 & echo $! > pid; wait`');
  const hook = spawn(process.execPath, [project.script('claude')], { env: project.env });
  hook.stdin.end(JSON.stringify({ ...bash('ls'), cwd: project.root, hook_event_name: 'PreToolUse' }));
  await vi.waitFor(() => expect(isRunning(project.read('pid').trim())).toBe(true), PATIENT);
  hook.kill();
  await once(hook, 'exit');
  await vi.waitFor(() => expect(isRunning(project.read('pid').trim())).toBe(false), PATIENT);
});

test('so does a hook that is ended just as its command starts', async () => {
  const project = await guarded('before Bash run `sleep 300`', {
    'end-at-spawn.cjs': `const processes = require('child_process');
const { spawn } = processes;
processes.spawn = (...args) => {
  const child = spawn(...args);
  require('fs').writeFileSync('pid', String(child.pid));
  process.kill(process.pid);
  return child;
};`,
  });
  const args = ['--require', './end-at-spawn.cjs', project.script('claude')];
  const hook = spawn(process.execPath, args, { env: project.env, cwd: project.root });
  hook.stdin.end(JSON.stringify({ ...bash('ls'), cwd: project.root, hook_event_name: 'PreToolUse' }));
  await once(hook, 'exit');
  await vi.waitFor(() => expect(isRunning(project.read('pid').trim())).toBe(false), PATIENT);
});
