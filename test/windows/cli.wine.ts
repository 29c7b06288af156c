import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { guarded } from '../support/project.ts';
import { isReady, windowsProject } from './wine.ts';

const RULES = `use "std/recommended"
use "./team/more.rules"
deny Read when path is "config/prod.*" reason "No."
expect deny PowerShell "gc .\\\\config\\\\prod.json"
`;
const MORE = { 'rules/team/more.rules': 'deny Bash when runs "npm publish" reason "No."\n' };

const here = isReady ? windowsProject({ 'rules/main.rules': RULES, ...MORE }) : undefined;

test.each([['check'], ['test'], ['fmt', '--check']])('%s succeeds', (...args) => {
  expect(here.cli(...args)).toMatchObject({ status: 0, stderr: '' });
});

test('build writes what it writes on Linux, and uninstall takes it away', async () => {
  expect(here.cli('build')).toMatchObject({ status: 0, stderr: '' });
  const other = await guarded(RULES, MORE);
  const filesOf = ({ path, read }) =>
    ['.claude', '.codex'].flatMap((folder) =>
      readdirSync(path(folder), { recursive: true })
        .filter((name) => /\.\w+$/.test(name))
        .sort()
        .map((name) => [name, read(`${folder}/${name}`)]),
    );
  expect(filesOf(here)).toEqual(filesOf(other));
  expect(here.cli('build', '--check').status).toBe(0);
  expect(here.fire('claude', { tool_name: 'PowerShell', tool_input: { command: 'npm.cmd publish' } }).verdict).toBe(
    'deny',
  );

  // Wine has no PowerShell to start an entry with, so the probe cannot succeed here.
  const { findings } = JSON.parse(here.cli('doctor', '--json').stdout);
  const errors = findings.filter(({ severity }) => severity === 'error').map(({ code }) => code);
  expect([...new Set(errors)]).toEqual(['probe']);

  expect(here.cli('uninstall').status).toBe(0);
  expect(readdirSync(here.path('.'), { recursive: true }).filter((name) => name.includes('hookrules'))).toEqual([]);
});

test('explain takes PowerShell and Windows paths', () => {
  const verdictsOf = (...args) =>
    JSON.parse(here.cli('explain', '--json', ...args).stdout).hosts.map(({ verdict }) => verdict);
  expect(verdictsOf('PowerShell', 'gc .\\config\\prod.json')).toEqual(['deny', 'deny']);
  expect(verdictsOf('Read', `${here.root}\\config\\prod.json`)).toEqual(['deny', 'deny']);
});

test('init starts a project', () => {
  const fresh = windowsProject();
  expect(fresh.cli('init')).toMatchObject({ status: 0, stderr: '' });
  expect(fresh.fire('codex', { tool_name: 'Bash', tool_input: { command: 'gc .env' } }).verdict).toBe('deny');
});
