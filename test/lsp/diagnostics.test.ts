import { symlinkSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { editor, range } from '../support/editor.ts';
import { project } from '../support/project.ts';

const RULE = 'deny Bash when runs "npm publish" reason "No."\n';
const here = project({ 'rules/main.rules': RULE });
const client = await editor(here, { workspace: { didChangeWatchedFiles: { dynamicRegistration: true } } });
afterAll(async () => expect(await client.quit()).toBe(0));

const soon = (read) => expect.poll(read, { timeout: 60_000 });
const codesIn = (file) => soon(() => client.diagnostics(file)?.map(({ code }) => code));

test('a mistake is marked while it is typed, and the mark goes when it is mended', async () => {
  await client.type('rules/main.rules', `${RULE}deny Bash unless has "😀" or comand ~ "rm" reason "No."\n`);
  await soon(() => client.diagnostics('rules/main.rules')).toEqual([
    {
      range: range(1, 29, 35),
      severity: 1,
      source: 'hookrules',
      code: 'unknown-field',
      message: 'There is no field `comand`\nDid you mean `command`?',
    },
  ]);
  await client.type('rules/main.rules', [{ range: range(1, 29, 35), text: 'program' }]);
  await codesIn('rules/main.rules').toEqual([]);
  expect(here.read('rules/main.rules')).toBe(RULE);
});

test('a failed example is an error, and an unused name a warning', async () => {
  await client.type('rules/main.rules', `let $x = 1\r\n${RULE}expect deny Bash "npm test"\r\n`);
  await soon(() => client.diagnostics('rules/main.rules')).toMatchObject([
    { code: 'unused-name', severity: 2, range: range(0, 4, 6) },
    { code: 'failed-example', severity: 1, range: range(2, 0, 27) },
  ]);
});

test('unsaved text in one file is checked against the files that use it', async () => {
  here.write({
    'a/rules/main.rules': 'use "./lib/names.rules"\ndeny Bash when runs $banned reason "No."\n',
    'a/rules/lib/names.rules': 'export let $banned = "npm publish"\n',
  });
  await client.type('a/rules/lib/names.rules', 'export let $renamed = "npm publish"\n');
  await codesIn('a/rules/main.rules').toEqual(['unknown-name']);
  await client.close('a/rules/lib/names.rules');
  await codesIn('a/rules/main.rules').toEqual([]);
});

test('an error in an import is shown there and at the `use`, until the file changes on disk', async () => {
  here.write({ 'b/rules/main.rules': '', 'b/team.rules': 'deny Bsh reason "No."\n' });
  await client.type('b/rules/main.rules', 'use "../team.rules"\n');
  await codesIn('b/team.rules').toEqual(['unknown-subject']);
  await codesIn('b/rules/main.rules').toEqual(['broken-import']);

  expect(client.registered).toMatchObject([{ method: 'workspace/didChangeWatchedFiles' }]);
  here.write({ 'b/team.rules': RULE });
  const changes = [{ uri: client.uriOf('b/team.rules'), type: 2 }];
  await client.connection.sendNotification('workspace/didChangeWatchedFiles', { changes });
  await codesIn('b/rules/main.rules').toEqual([]);
  await codesIn('b/team.rules').toEqual([]);
});

test('a new file in rules/ is part of the project before it is saved, also behind a link', async () => {
  here.write({ 'c d/rules/main.rules': `publish: ${RULE}` });
  symlinkSync(here.path('c d'), here.path('link'));
  await client.type('link/rules/new.rules', 'disable publish reason "Fine here."\ndisable other reason "No."\n');
  await soon(() => client.diagnostics('link/rules/new.rules')).toMatchObject([{ range: range(1, 8, 13) }]);
});

test.each(['policy/loose.rules', 'untitled:Untitled-1'])('%s is checked by itself', async (file) => {
  await client.type(file, 'use "std/git"\nexpect pass Bash "git reset --hard"\n');
  await codesIn(file).toEqual(['failed-example']);
});

test('an import past the size limit is reported, and the server goes on', async () => {
  here.write({ 'e/rules/main.rules': '', 'e/big.rules': '#'.repeat(5 * 2 ** 20) });
  await client.type('e/rules/main.rules', 'use "../big.rules"\n');
  await soon(() => client.diagnostics('e/rules/main.rules')?.[0]?.message).toContain('larger than the limit');
  await client.type('e/rules/main.rules', RULE);
  await codesIn('e/rules/main.rules').toEqual([]);
});
