import { spawn } from 'node:child_process';
import { rmSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CLI, project } from '../support/project.ts';

const rule = (reason) => `deny Bash reason "${reason}"\n`;

test('builds after every kind of change, and keeps the last good guard through errors', async () => {
  const place = project({ 'rules/main.rules': rule('reason one') });
  const child = spawn(process.execPath, [CLI, 'build', '--watch'], { cwd: place.root, env: place.env });
  onTestFinished(() => void child.kill());
  let errors = '';
  child.stderr.on('data', (chunk) => {
    errors += chunk;
  });
  const script = () => place.read('.claude/hooks/hookrules/policy.json');
  const until = (read, text) => vi.waitFor(() => expect(read().includes(text), text).toBe(true), { timeout: 60_000 });
  await until(script, 'reason one');

  place.write({ 'rules/main.rules': 'use "../shared/team.rules"' });
  await until(() => errors, 'There is no `../shared/team.rules`');
  expect(script()).toContain('reason one');

  place.write({ 'shared/team.rules': rule('reason two') });
  await until(script, 'reason two');
  place.write({ 'shared/team.rules': rule('reason three') });
  await until(script, 'reason three');

  rmSync(place.path('rules'), { recursive: true });
  await until(() => errors, 'There are no rules here');
  place.write({ 'rules/new.rules': rule('reason four') });
  await until(script, 'reason four');
});
