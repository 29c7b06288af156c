// What the guard keeps in the user's folder.
import { rmSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { after } from '../support/calls.ts';
import { bash, guarded } from '../support/project.ts';
import { isReady, windowsProject } from './wine.ts';

const RULES = `use "std/undo"
use "std/redact"
use "std/secrets"
after Bash when runs "npm test" mark "tested"
deny Bash when runs "git commit" unless marked "tested" reason "Test first."
ask Bash when runs "npm publish" reason "Sure?"`;

const powershell = (command) => ({ tool_name: 'PowerShell', tool_input: { command } });

const FILES = { '.env': 'API_KEY=k-7f3a91c2e5d84b60\r\n', 'Notes/día 1.md': 'idea\r\n' };

const here = isReady ? windowsProject(FILES) : undefined;
beforeAll(async () => {
  if (!isReady) return;
  // Wine has no git, so all that is outside a repository counts as unsaved.
  rmSync(here.path('.git'), { recursive: true });
  here.copyFrom(await guarded(RULES));
});

test('a deleted folder comes back, in its own letter case', () => {
  expect(here.fire('claude', powershell('Remove-Item .\\notes -Recurse'))).toMatchObject({
    verdict: 'pass',
    stderr: '',
  });
  rmSync(here.path('Notes'), { recursive: true });
  expect(here.cli('undo', '--list').stdout).toContain('Remove-Item');
  expect(here.cli('undo')).toMatchObject({ status: 0, stderr: '' });
  expect(here.read('Notes/día 1.md')).toBe('idea\r\n');
});

test('a mark is remembered', () => {
  expect(here.fire('claude', powershell('git commit')).verdict).toBe('deny');
  here.fire('claude', after('claude', powershell('npm test')));
  expect(here.fire('claude', powershell('git commit')).verdict).toBe('pass');
});

test('the value in an env file is masked', () => {
  const { stdout } = here.fire('claude', after('claude', bash('npm start'), 'Bad key k-7f3a91c2e5d84b60'));
  expect(stdout).toContain('Bad key [redacted]');
});

test('`why` explains the last denial', () => {
  expect(here.fire('codex', bash('npm publish')).verdict).toBe('deny');
  expect(here.cli('why').stdout).toContain('npm publish');
});
