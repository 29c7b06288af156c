import { execFileSync, execSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join, posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeAll, expect, test } from 'vitest';

const root = fileURLToPath(new URL('../..', import.meta.url));
const folder = join(root, 'editors/vscode');
const vsix = join(folder, 'hookrules.vsix');

const unzip = (option, ...members) =>
  execFileSync('unzip', [option, vsix, ...members], { encoding: 'utf8', maxBuffer: 2 ** 24 });
const packaged = (path) => unzip('-p', posix.join('extension', path));

beforeAll(() => {
  rmSync(vsix, { force: true });
  execSync('npm ci --include=dev && npm run package', { cwd: folder, stdio: 'pipe' });
});

test('holds the extension and nothing else', () => {
  expect(unzip('-Z1').trim().split('\n').sort()).toEqual([
    '[Content_Types].xml',
    'extension.vsixmanifest',
    'extension/LICENSE.txt',
    'extension/language-configuration.json',
    'extension/out/extension.js',
    'extension/out/hookrules.tmLanguage.json',
    'extension/out/third-party-notices.txt',
    'extension/package.json',
    'extension/readme.md',
  ]);
});

test("carries the project's grammar and a language configuration where its manifest says", () => {
  const { grammars, languages } = JSON.parse(packaged('package.json')).contributes;
  const grammar = packaged(grammars[0].path);
  expect(grammar).toBe(readFileSync(join(root, 'grammar/hookrules.tmLanguage.json'), 'utf8'));
  expect(JSON.parse(grammar).scopeName).toBe(grammars[0].scopeName);
  expect(JSON.parse(packaged(languages[0].configuration)).comments.lineComment).toBe('#');
});

test('needs no package but the editor, and credits what it bundles', () => {
  const bundle = packaged(JSON.parse(packaged('package.json')).main);
  const required = Array.from(bundle.matchAll(/\brequire\("([^"]+)"\)/g), ([, name]) => name);
  expect(new Set(required.filter((name) => !isBuiltin(name)))).toEqual(new Set(['vscode']));
  expect(packaged('out/third-party-notices.txt')).toContain('vscode-languageclient');
});

test('stays out of untrusted workspaces, and does not claim every .rules file', () => {
  const { capabilities, contributes } = JSON.parse(packaged('package.json'));
  expect(capabilities.untrustedWorkspaces.supported).toBe(false);
  expect(contributes.languages[0].extensions).toBeUndefined();
});
