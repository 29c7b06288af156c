import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { findServer } from '../../editors/vscode/src/server.ts';

const empty = mkdtempSync(join(tmpdir(), 'hookrules-vscode-'));
afterAll(() => rmSync(empty, { recursive: true }));

const { bin } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
const project = join(empty, 'my project');
const script = join(project, 'node_modules/hookrules', bin.hookrules);
mkdirSync(dirname(script), { recursive: true });
writeFileSync(script, 'console.log(process.argv.slice(2).join(" "))');

test("starts a workspace folder's own copy", () => {
  const { command, args, options } = findServer('', [empty, project]);
  expect(execFileSync(command, args, options).toString()).toBe('lsp --stdio\n');
});

test.each([[[]], [[empty]]])('falls back to PATH', (folders) => {
  expect(findServer('', folders)).toMatchObject({ command: 'hookrules', args: ['lsp', '--stdio'] });
});

test.each([
  ['hookrules-next', 'hookrules-next'],
  ['/opt/hookrules', '/opt/hookrules'],
  ['tools/hookrules', join(project, 'tools/hookrules')],
])('the setting %s wins', (setting, command) => expect(findServer(setting, [project]).command).toBe(command));
