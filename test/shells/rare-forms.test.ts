import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { policyOf } from '../support/judging.ts';
import { committed, judged, marksOf } from '../support/on-disk.ts';

const made = committed({ 'README.md': 'a', 'src/a.ts': 'a', 'rules/main.rules': '', '.env': 'TOKEN=a8f3k29dk20dk39s' });

test.each([
  ['shopt -s nocaseglob; mark readm*', ['README.md']],
  [`declare -A m=([a]=~/x [b]=y); mark "\${m[a]}" "\${m[b]}"`, ['~/x y']],
  [`declare -A m; m[a]=x; m[a]=y; mark "\${m[a]}"`, ['y']],
  ['pushd /a; pushd /b; pushd; mark $PWD; popd; mark $PWD', ['/a', '/b']],
  ['pushd /a; pushd /b; pushd /c; pushd +2; mark $PWD', ['/a']],
  [`bash -n +n -c 'mark a'`, ['a']],
  [`bash +n -n -c 'mark a'`, []],
  [`sops exec-env a.yaml 'mark a'`, ['a']],
  [`exec {in}<<< 'mark a'; read -u "$in" c; eval "$c"`, ['a']],
])('%s', async (command, marks) => {
  expect(await marksOf(made, command)).toEqual(marks);
});

test('a member is forgotten when its array is replaced', async () => {
  expect(await marksOf(made, `m=([a]=old); m=([b]=new); mark "\${m[a]}"`)).not.toContain('old');
});

const policy = policyOf('use "std/recommended"');

test.each([
  ['git show --stat HEAD:.env', 'deny'],
  ['git show --stat HEAD -- .env', 'pass'],
  ['grep --directories=recurse TOKEN .', 'deny'],
  ['grep -d recurse TOKEN .', 'deny'],
  ['grep -d skip TOKEN .', 'pass'],
  ['find . -delete -name x', 'deny'],
  ['find . -name x -delete', 'pass'],
  ['git checkout -- .', 'pass'],
  ['git checkout HEAD -- .', 'pass'],
  ['git restore .', 'pass'],
  ['git restore rules/main.rules', 'pass'],
])('%s: %s', async (command, verdict) => {
  expect((await judged(made, policy, command)).verdict).toBe(verdict);
});

test('an older commit may hold other rules', async () => {
  const changed = committed({ 'rules/main.rules': '' });
  writeFileSync(join(changed.root, 'rules/main.rules'), 'use "std/git"');
  changed.git('commit', '-qam', 'second');
  for (const command of ['git restore --source HEAD~1 .', 'git checkout HEAD~1 -- .'])
    expect((await judged(changed, policy, command)).verdict).toBe('ask');
});

test('older rules do not come in by way of the index', async () => {
  const changed = committed({ 'rules/main.rules': '' });
  writeFileSync(join(changed.root, 'rules/main.rules'), 'use "std/git"');
  changed.git('commit', '-qam', 'second');
  const both = 'git restore --source HEAD~1 --staged rules && git restore rules';
  expect((await judged(changed, policy, both)).verdict).toMatch(/ask|deny/);
  changed.git('restore', '--source', 'HEAD~1', '--staged', 'rules');
  expect((await judged(changed, policy, 'git restore rules')).verdict).toMatch(/ask|deny/);
});

test('staged work beside the rules does not make a restore a change to them', async () => {
  const changed = committed({ 'rules/main.rules': '', 'a.md': 'one\n' });
  writeFileSync(join(changed.root, 'a.md'), 'two\n');
  changed.git('add', 'a.md');
  expect((await judged(changed, policy, 'git restore .')).verdict).toBe('pass');
});
