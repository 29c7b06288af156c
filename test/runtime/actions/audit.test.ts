import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { after, HOSTS, noticeOf, patch, stop, write } from '../../support/calls.ts';
import { bash, CHECKOUT, guarded } from '../../support/project.ts';

const RULES = 'audit: before * log "logs/a.jsonl"\nno-push: deny Bash when runs "git push" reason "No."';

test('lines keep the format of version 1, in a file for its owner only', async () => {
  const project = await guarded(RULES);
  project.fire('claude', bash('git push'));
  project.fire('codex', write('codex', 'a.txt'));
  const timeless = project.read('logs/a.jsonl').replace(/\d{4}-\d\d-\d\dT[\d:.]{12}Z/g, '2026-01-01T00:00:00.000Z');
  const fixture = readFileSync(join(CHECKOUT, 'test/fixtures/audit-v1.jsonl'), 'utf8');
  expect(timeless.replace(project.root, '/repo')).toBe(fixture);
  expect(statSync(project.path('logs/a.jsonl')).mode & 0o777).toBe(0o600);
});

test('lines stay whole when 50 hooks append at once', async () => {
  const project = await guarded(RULES);
  const commands = Array.from({ length: 50 }, (_, index) => `tool ${index} ${'x'.repeat(100_000)}`);
  const hooks = commands.map((_, index) =>
    spawn(process.execPath, [project.script(HOSTS[index % 2])], { env: project.env }),
  );
  hooks.forEach(({ stdin }, index) => {
    stdin.write(JSON.stringify({ ...bash(commands[index]), cwd: project.root, hook_event_name: 'PreToolUse' }));
  });
  // The payloads end together, when every hook has started.
  await Promise.all(hooks.map(({ stdin }) => new Promise((resolve) => stdin.write(' ', resolve))));
  await Promise.all(hooks.map((hook) => hook.stdin.end() && once(hook, 'exit')));
  expect(new Set(project.records('logs/a.jsonl').map(({ input }) => input.command))).toEqual(new Set(commands));
});

describe('a line has no contents, results or prompts', async () => {
  const rules = 'before *, Write log "logs/a.jsonl"\nafter * log "logs/a.jsonl"';
  const project = await guarded(`${rules}\non UserPromptSubmit, Stop, PermissionRequest log "logs/a.jsonl"`);
  const logged = (host, payload) => {
    project.write({ 'logs/a.jsonl': '' });
    project.fire(host, payload);
    const records = project.records('logs/a.jsonl');
    expect(records).toHaveLength(1);
    return records[0];
  };

  test.each(HOSTS)('in calls and events on %s', (host) => {
    const payloads = [
      write(host, 'a', 'private'),
      { tool_name: 'Edit', tool_input: { file_path: 'a', old_string: 'private', new_string: 'private' } },
      { tool_name: 'Agent', tool_input: { prompt: 'private' } },
      { tool_name: host === 'codex' ? 'spawn_agent' : 'SendMessage', tool_input: { message: 'private' } },
      { tool_name: 'mcp__a__b', tool_input: { files: [{ content: 'private' }], any: 'private '.repeat(200) } },
      after(host, bash('cat a'), 'private'),
      { hook_event_name: 'UserPromptSubmit', prompt: 'private' },
      { ...write(host, 'a', 'private'), hook_event_name: 'PermissionRequest' },
      stop(false, { last_assistant_message: 'private' }),
    ];
    for (const payload of payloads) expect(JSON.stringify(logged(host, payload))).not.toContain('private');
  });

  test.each([
    ['cat > a <<EOF\nmake it\n$HOME\nEOF\nmake it', 'cat > a <<EOF\n[omitted]\nEOF\nmake it'],
    ['sort <<A > a\n1\nA\ntee b <<B\n1\n2\nB', 'sort <<A > a\n[omitted]\nA\ntee b <<B\n[omitted]\nB'],
    ['cat > a.sh <<EOF\nmake\nEOF\nsh a.sh', 'cat > a.sh <<EOF\n[omitted]\nEOF\nsh a.sh'],
    [
      `echo "a \\"$HOME;\\"" 'b|' 2>&1 >> a; printf 'x\\ny' | tee b`,
      'echo [omitted] 2>&1 >> a; printf [omitted] | tee b',
    ],
    [`sh -c 'echo private > a'`, `sh -c 'echo [omitted] > a'`],
    ['cat <<< "a b" > a', 'cat <<< [omitted] > a'],
    [
      `apply_patch <<'EOF'\n${patch('*** Update File: a', ' same', '-old').tool_input.command}EOF`,
      `apply_patch <<'EOF'\n${patch('*** Update File: a').tool_input.command}EOF`,
    ],
  ])('in %j', (command, shown) => expect(logged('codex', bash(command)).input.command).toBe(shown));

  test.each([
    'echo hello; psql <<EOF\nselect 1\nEOF',
    'bash > out <<EOF\nmake it\nEOF',
    'echo "make it" | sh > out',
    'grep echo a.txt > out',
  ])('but keeps what is run in %j', (command) => expect(logged('codex', bash(command)).input.command).toBe(command));

  test('also when a script writes a great deal', () => {
    const lines = Array.from({ length: 40_000 }, (_, index) => `private line ${index}`);
    const commands = [
      `cat > a <<EOF\n${lines.join('\n')}\nEOF`,
      ...[1_400_000, 12_000_000].map((length) => `echo "${'x'.repeat(length)}" > a`),
      Array.from({ length: 201 }, (_, index) => `cat > a <<EOF\n${index}\nEOF`).join('\n'),
    ];
    for (const command of commands) {
      const { input, verdict } = logged('claude', bash(command));
      expect([input.command.length < 50, verdict]).toEqual([true, 'pass']);
    }
  });
});

describe.each(HOSTS)('on %s', (host) => {
  test.each([
    ['its folder is a file', (project) => project.write({ logs: '' })],
    ['it is a folder', (project) => project.write({ 'logs/a.jsonl/b': '' })],
    ['it is a link', (project) => project.write({ 'logs/b': '' }) ?? symlinkSync('b', project.path('logs/a.jsonl'))],
  ])('a log that cannot be written because %s is reported, and the verdict stays', async (_, damage) => {
    const project = await guarded(RULES);
    damage(project);
    const fired = ['git push', 'ls'].map((command) => project.fire(host, bash(command)));
    expect(fired.map(({ verdict }) => verdict)).toEqual(['deny', 'pass']);
    for (const it of fired) expect(noticeOf(it)).toMatch(/logs\/a.jsonl could not be written/);
  });

  test('each log gets one line for a call, from any folder', async () => {
    const project = await guarded('before Bash log "a" log "~/b"\nwarn Bash reason "." log "./a"');
    project.fire(host, { ...bash('x; y'), cwd: project.path('rules') });
    expect(['a', '../home/b'].map((file) => project.records(file).length)).toEqual([1, 1]);
  });
});
