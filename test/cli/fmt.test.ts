import { expect, test } from 'vitest';
import { project } from '../support/project.ts';
import { report } from '../support/session.ts';

const UNTIDY = '\uFEFFdeny   Bash|Read reason "r" # why\r\n';

test('--check names a file that fmt then formats, with its BOM and line ends', () => {
  const place = project({ 'rules/a.rules': UNTIDY, 'rules/b.rules': 'allow Read\n' });
  expect(report(place, ['fmt', '--check'])).toEqual({ status: 1, ok: false, files: ['rules/a.rules'] });
  expect(place.read('rules/a.rules')).toBe(UNTIDY);
  expect(place.cli(['fmt'])).toMatchObject({ status: 0, stdout: 'Formatted rules/a.rules\n' });
  expect(place.read('rules/a.rules')).toBe('\uFEFFdeny Bash, Read reason "r" # why\r\n');
  expect(place.cli(['fmt', '--check'])).toMatchObject({ status: 0, stdout: '2 files already formatted.\n' });
});

test('one file that cannot be read in full leaves all of them alone', () => {
  const place = project({ 'rules/a.rules': UNTIDY, 'rules/b.rules': Buffer.from('allow   Read # é', 'latin1') });
  expect(report(place, ['fmt'])).toMatchObject({
    status: 1,
    diagnostics: [{ code: 'not-utf8', file: 'rules/b.rules' }],
  });
  expect(place.read('rules/a.rules')).toBe(UNTIDY);
});
