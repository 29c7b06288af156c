import { describe, expect, test } from 'vitest';
import { hostNotes, policyFor } from '../../src/compiler/compile.ts';
import { compiled, complaints } from '../support/rules.ts';

const FILES = {
  './base.rules': 'base: deny Bash when runs "a" reason "r"\nconfirm: ask Bash when runs "b" reason "r"',
  './outer.rules': 'use "./base.rules"\nouter: deny Bash when runs "c" reason "r"',
  './soft.rules': 'use "./base.rules" as warn',
  './stop.rules': 'stop: deny Stop reason "r"',
  './ping.rules': 'use "./pong.rules"\nping: deny Read reason "r"',
  './pong.rules': 'use "./ping.rules"\npong: deny Fetch reason "r"',
};

const verbsOf = (text) =>
  compiled(text, FILES)
    .rules.map(({ rule }) => `${rule.verb} ${rule.name}`)
    .join(', ');

describe('use', () => {
  test.each([
    [
      'puts imports first',
      'deny Read reason "r"\nuse "./outer.rules"',
      'deny base, ask confirm, deny outer, deny main.rules:1',
    ],
    ['softens nested imports too', 'use "./outer.rules" as ask', 'ask base, ask confirm, ask outer'],
    ['softens only denials', 'use "./base.rules" as warn', 'warn base, ask confirm'],
    [
      'loads a file once, and the strictest wins',
      'use "./base.rules" as warn\nuse "./base.rules" as ask',
      'ask base, ask confirm',
    ],
    [
      'lets a nested plain import win',
      'use "./base.rules" as warn\nuse "./outer.rules"',
      'deny base, ask confirm, deny outer',
    ],
    ['does not harden what an import softened', 'use "./soft.rules" as ask', 'warn base, ask confirm'],
    ['keeps the denial of an event, where nobody can be asked', 'use "./stop.rules" as ask', 'deny stop'],
    ['can turn that into a warning', 'use "./stop.rules" as warn', 'warn stop'],
    ['follows a circle once', 'use "./ping.rules"', 'deny pong, deny ping'],
  ])('%s', (_, text, verbs) => {
    expect(verbsOf(text)).toBe(verbs);
  });

  test("runs an imported file's examples against that file as it is written", async () => {
    const files = { './a.rules': 'a: deny Bash reason "r"\nexpect deny Bash "ls"\nexpect pass Read "x"' };
    expect(await complaints('use "./a.rules" as ask\ndeny Read reason "r"\nexpect ask Bash "ls"', files)).toBe('');
    expect(await complaints('use "./a.rules"', { './a.rules': 'expect deny Bash "ls"' })).toContain('a.rules:1:1');
  });

  test("leaves a package's examples to its author", async () => {
    expect(await complaints('use "acme/a.rules"', { 'acme/a.rules': 'expect deny Bash "ls"' })).toBe('');
  });
});

describe('except and disable', () => {
  test('each exception excuses by itself, and only in the rules that it names', async () => {
    const text = `use "./outer.rules"
except base, confirm when has "-n" reason "r"
except base when git.branch is "wip/*" reason "r"
expect pass Bash "a -n; b -n"
expect pass Bash "a" given git.branch = "wip/x"
expect ask Bash "b" given git.branch = "wip/x"
expect deny Bash "c -n"
expect deny Bash "a -n; a"
expect deny Bash "a $UNKNOWN"`;
    expect(await complaints(text, FILES)).toBe('');
  });

  test('disable drops a rule, wherever it stands and whatever else amends it', () => {
    const text = 'disable base, outer reason "r"\nuse "./outer.rules"\nexcept base when piped reason "r"';
    expect(verbsOf(text)).toBe('ask confirm');
  });

  test('a package may amend the rules that it imports', async () => {
    const files = { 'acme/a.rules': 'use "std/git"\ndisable git/force-push reason "r"' };
    expect(await complaints('use "acme/a.rules"\nexpect pass Bash "git push -f"', files)).toBe('');
  });
});

describe('let', () => {
  test('stands for a value or a condition, also before its line, and lists flatten', async () => {
    const text = `deny Bash when $risky and git.branch is $all reason $why
let $risky = runs "a" or runs "b"
let $all = [$main, "release/*"]
let $main = ["main", "master"]
let $why = "Not on {{git.branch}}."
expect deny Bash "b" given git.branch = "master" gives "Not on master."
expect deny Bash "a" given git.branch = "release/1"
expect pass Bash "a" given git.branch = "work"`;
    expect(await complaints(text)).toBe('');
  });

  test("an exported name reads its own file's private names, which a file may reuse", async () => {
    const files = { './a.rules': 'let $tool = "a"\nexport let $uses = runs $tool' };
    const text = `use "./a.rules"
let $tool = "b"
deny Bash when $uses reason "r"
ask Bash when runs $tool reason "r"
expect deny Bash "a"
expect ask Bash "b"`;
    expect(await complaints(text, files)).toBe('');
  });
});

describe('option', () => {
  test('has defaults', () => {
    expect(compiled('').options).toEqual({ hosts: ['claude', 'codex'], failure: 'deny', skills: true });
  });

  test('may be set in an own import, and repeated with the same meaning', () => {
    const files = { './a.rules': 'option failure = "pass"\noption hosts = ["codex"]' };
    const compilation = compiled('use "./a.rules"\nlet $h = "codex"\noption hosts = $h\noption skills = false', files);
    expect(compilation.diagnostics).toEqual([]);
    expect(compilation.options).toEqual({ hosts: ['codex'], failure: 'pass', skills: false });
    expect(policyFor(compilation, 'codex').failure).toBe('pass');
    expect(compiled('option hosts = ["codex", "claude"]\noption hosts = ["claude", "codex"]').diagnostics).toEqual([]);
  });
});

describe('host notes', () => {
  const notesOf = (text) => hostNotes(compiled(text)).map(({ host, level }) => `${host} ${level}`);

  test.each([
    ['deny Bash when runs "a" reason "r"', []],
    ['ask Write reason "r"', ['codex substituted']],
    ['allow Bash when runs "ls"', ['codex unavailable']],
    ['on FileChanged when path is "a" notify "b"', ['codex unavailable']],
    ['allow Bash when runs "ls" and host == "claude"', []],
    ['option hosts = ["claude"]\nask Write reason "r"', []],
  ])('%s', (text, notes) => {
    expect(notesOf(text)).toEqual(notes);
  });

  test("a host's policy leaves out what is not meant for it", () => {
    const compilation = compiled('a: deny Bash when host == "codex" reason "r"\nb: allow Read');
    const namesOn = (host) => policyFor(compilation, host).rules.map(({ name }) => name);
    expect([namesOn('claude'), namesOn('codex')]).toEqual([['b'], ['a']]);
  });
});
