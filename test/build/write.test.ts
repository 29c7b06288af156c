import { chmodSync, linkSync, lstatSync, mkdirSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { isCurrent } from '../../src/build/current.ts';
import { writeAll } from '../../src/build/write.ts';
import { readText } from '../../src/project/text.ts';
import { project } from '../support/project.ts';

const folder = (files) => project(files, { git: false });

test('when one file cannot be written, none is changed and nothing is left behind', () => {
  const { path, root, read } = folder({ first: 'old', gone: 'old', blocked: 'a file' });
  const outputs = [{ path: path('gone') }, { path: path('first'), text: 'new' }, { path: path('blocked/b'), text: '' }];
  expect(() => writeAll(outputs, root)).toThrow('blocked');
  expect([read('first'), read('gone')]).toEqual(['old', 'old']);
  expect(readdirSync(root).sort()).toEqual(['blocked', 'first', 'gone']);
});

test('a file is swapped whole, so a reader of the old one never sees a part of the new', () => {
  const { path, root, read } = folder({ a: 'old' });
  linkSync(path('a'), path('reader'));
  writeAll([{ path: path('a'), text: 'new' }], root);
  expect([read('a'), read('reader')]).toEqual(['new', 'old']);
});

test('a link stays a link, and a private file private', () => {
  const { path, root, read } = folder({ 'dotfiles/a': 'old' });
  chmodSync(path('dotfiles/a'), 0o600);
  symlinkSync('dotfiles/a', path('a'));
  writeAll([{ path: path('a'), text: 'new' }], root);
  expect(lstatSync(path('a')).isSymbolicLink()).toBe(true);
  expect([read('dotfiles/a'), statSync(path('a')).mode & 0o777]).toEqual(['new', 0o600]);
});

test('removing a file takes its empty folders along, and no others', () => {
  const { path, root } = folder({ 'a/hooks/x': '', 'b/hooks/x': '', 'b/mine': '' });
  writeAll([{ path: path('a/hooks/x') }, { path: path('b/hooks/x') }], root);
  expect(readdirSync(root, { recursive: true })).toEqual(['b', 'b/mine']);
});

test('a checkout with CRLF is current', () => {
  const { path } = folder({ a: 'one\r\ntwo\r\n' });
  expect(isCurrent({ path: path('a'), text: 'one\ntwo\n' })).toBe(true);
  expect(isCurrent({ path: path('a'), text: 'one\n' })).toBe(false);
  expect([isCurrent({ path: path('a') }), isCurrent({ path: path('b') })]).toEqual([false, true]);
});

test('reading drops a BOM, and names a file that it cannot take', () => {
  const { path } = folder({
    bom: '\uFEFF{}',
    latin: Buffer.from('"é"', 'latin1'),
    wide: Buffer.from('\uFEFF{}', 'utf16le'),
  });
  mkdirSync(path('folder'));
  expect(readText(path('bom'))).toBe('{}');
  expect(() => readText(path('latin'))).toThrow('latin is not UTF-8');
  expect(() => readText(path('wide'))).toThrow('wide is not UTF-8');
  expect(() => readText(path('folder'))).toThrow('folder is not a file');
});
