import { expect, test } from 'vitest';
import { bash, guarded } from '../support/project.ts';

// What the compiler takes from the disk, or puts beside the rules, has to reach the built guard.

const here = await guarded(
  'use "@acme/policy/base.rules"\ndeny Bash when runs "kubectl delete" reason "Not by hand."',
  {
    'node_modules/@acme/policy/base.rules':
      'export program "kc" like "kubectl"\ndeny Bash when runs "ship" reason `sh {{rules.dir}}/why.sh`',
    'node_modules/@acme/policy/why.sh': 'echo From the package.',
    'scripts/quiet.sh': 'grep -q terraform && exit 2',
    'scripts/guard.sh': 'echo hello',
  },
);

test.each(['claude', 'codex'])("a package's program and script hold on %s", (host) => {
  expect(here.fire(host, bash('kc delete pod a')).verdict).toBe('deny');
  expect(here.fire(host, bash('kc get pods')).verdict).toBe('pass');
  expect(here.fire(host, bash('ship')).reason).toContain('From the package.');
});

test('`explain` knows a taught program', () => {
  expect(here.cli(['explain', 'kc delete pod a']).stdout).toContain('Not by hand.');
});

test('a script under `run` is taken for a hook by what it does, when it can be read', () => {
  here.write({ 'other.rules': 'before Bash run `sh scripts/guard.sh`\nbefore Bash run `sh scripts/quiet.sh`' });
  const { diagnostics } = JSON.parse(here.cli(['check', 'other.rules', '--json']).stdout);
  expect(diagnostics).toMatchObject([{ code: 'run-drops-verdict', line: 2 }]);
});
