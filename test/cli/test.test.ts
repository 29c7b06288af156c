import { expect, test } from 'vitest';
import { project } from '../support/project.ts';
import { report, session } from '../support/session.ts';

test('sound rules pass, and those of the project without an example are listed', () => {
  const place = project({
    'rules/main.rules': `use "std/git"
deny Bash when runs "npm publish" reason "r"
env: deny Read when path is ".env" reason "r"
expect deny Bash "npm publish"
expect pass Read ".env.example"
`,
  });
  expect(session(place, ['test'])).toMatchSnapshot();
});

test('failed examples, sidesteps and false alarms fail', () => {
  const place = project({
    'rules/main.rules': `raw: deny Bash when script ~ "rm -rf" reason "r"
expect deny Bash "rm -rf a"
expect deny Bash "rmdir a"
`,
  });
  expect(session(place, ['test'])).toMatchSnapshot();
  const { weaknesses, ...rest } = report(place, ['test']);
  expect(weaknesses).toContainEqual({
    kind: 'sidestep',
    rules: ['raw'],
    command: 'rm -f -r a',
    place: 'rules/main.rules:2',
  });
  expect(rest).toMatchSnapshot();
});

test('a sidestep alone is enough to fail', () => {
  const place = project({
    'rules/a.rules': 'deny Bash when command ~ /rm -rf/ reason "r"\nexpect deny Bash "rm -rf a"',
  });
  expect(report(place, ['test'])).toMatchObject({ status: 1, ok: false, examples: [{ ok: true }, { ok: true }] });
});
