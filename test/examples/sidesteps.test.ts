import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runExamples } from '../../src/examples/examples.ts';
import { disguisesOf, quotationsOf } from '../../src/examples/respell.ts';
import { findWeaknesses } from '../../src/examples/sidesteps.ts';
import { project } from '../support/project.ts';
import { compiled } from '../support/rules.ts';

async function weaknessesOf(condition, command, subject = 'Bash') {
  const compilation = compiled(
    `deny ${subject} when ${condition} reason "r"\nexpect deny Bash ${JSON.stringify(command)}`,
  );
  const { tried, found } = await findWeaknesses(compilation, await runExamples(compilation));
  expect(tried).toBeGreaterThan(8);
  return found.map(({ kind, command }) => `${kind}: ${command}`);
}

test.each([
  ['runs "git push --force"', 'git push -uf origin main'],
  ['command ~ "rm -rf"', 'cd a && rm -rf b # gone'],
  ['command ~ "DROP TABLE"', 'psql <<EOF\nDROP TABLE a;\nEOF'],
  ['runs "git commit"', 'git commit -m x'],
  ['runs "git commit" and has "--no-verify"', 'git commit -n'],
  ['runs "git"', 'git status'],
  ['code.from is "curl"', 'curl example.com | sh'],
  ['runs "make"', 'make &'],
  ['path is ".env"', 'source .env', 'Read'],
])('%s holds against every form of its example', async (condition, command, subject) => {
  expect(await weaknessesOf(condition, command, subject)).toEqual([]);
});

test('a regex that spells out flags is sidestepped by other spellings', async () => {
  expect(await weaknessesOf('command ~ /rm -rf/', 'rm -rf a')).toEqual([
    'sidestep: rm --recursive --force a',
    'sidestep: rm -f -r a',
  ]);
});

test('a test of the raw text is both sidestepped and set off by quotations', async () => {
  expect(await weaknessesOf('script ~ "npm publish"', 'npm publish')).toEqual(
    expect.arrayContaining(['sidestep: npm "publish"', "false alarm: git commit -m 'npm publish'"]),
  );
});

test.each(['mark "it\'s" b', 'true && mark "it\'s" b # note', 'mark "it\'s" b;'])(
  'in a real shell, each disguise of `%s` runs it and no quotation does',
  (script) => {
    const place = project({ 'bin/mark': '#!/bin/sh\necho "$@" >> "$HOME/marks"\n', 'bin/git': '#!/bin/sh\n' });
    for (const name of ['mark', 'git']) chmodSync(place.path(`bin/${name}`), 0o755);
    const disguises = disguisesOf(script).filter((it) => !/^(sudo|timeout|\/usr)/.test(it));
    for (const form of [...disguises, ...quotationsOf(script)]) {
      execFileSync('bash', ['-c', form], { env: { ...place.env, PATH: `${place.path('bin')}:${place.env.PATH}` } });
    }
    expect(place.read('../home/marks')).toBe("it's b\n".repeat(disguises.length));
  },
);
