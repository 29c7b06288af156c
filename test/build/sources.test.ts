import { symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compileProject, findProject } from '../../src/build/sources.ts';
import { policyFor } from '../../src/compiler/compile.ts';
import { project } from '../support/project.ts';
import { rendered } from '../support/rules.ts';

const RULE = 'deny Bash reason "r"';
const compilationOf = (files) => compileProject(findProject(project(files).root));

describe('finding the rules', () => {
  test('takes rules/*.rules in order, from any folder of the project', () => {
    const others = [
      'rules/.#lock.rules',
      'rules/old.rules/a.rules',
      'rules/a.txt',
      'firestore.rules',
      '.codex/rules/a.rules',
    ];
    const { path, root } = project(
      Object.fromEntries([...others, 'rules/b.rules', 'rules/a.rules'].map((it) => [it, ''])),
    );
    for (const cwd of [root, path('rules'), path('.codex')])
      expect(findProject(cwd)).toEqual({ root, entries: [path('rules/a.rules'), path('rules/b.rules')] });
  });

  test('does not leave the repository', () => {
    expect(() => findProject(project({ '../rules/a.rules': RULE }).root)).toThrow('There are no rules here');
  });

  test('takes the files and folders that are named', () => {
    const { path, root } = project({ 'policy/a.rules': '', 'b.txt': '', 'empty/a': '' });
    expect(findProject(root, ['policy', 'b.txt']).entries).toEqual([path('policy/a.rules'), path('b.txt')]);
    expect(() => findProject(root, ['empty'])).toThrow('`empty` holds no .rules file');
    expect(() => findProject(root, ['c.rules'])).toThrow('There is no file `c.rules`');
  });

  test('refuses a file past the size limit', () => {
    expect(() => compilationOf({ 'rules/a.rules': '#'.repeat(5e6) })).toThrow('larger than the limit');
  });
});

describe('imports', () => {
  const verbsOf = ({ rules }) => rules.map(({ rule }) => `${rule.verb} ${rule.name}`);

  test('a file in rules/ that another one uses is left to that use', () => {
    const files = { 'rules/a.rules': RULE, 'rules/main.rules': 'use "./a.rules" as warn' };
    expect(verbsOf(compilationOf(files))).toEqual(['warn rules/a.rules:1']);
  });

  test('a file loads once, under whichever name', () => {
    const { root, path } = project({ 'rules/a.rules': `a: ${RULE}`, 'rules/main.rules': 'use "../link/a.rules"' });
    symlinkSync('rules', path('link'));
    expect(verbsOf(compileProject(findProject(root)))).toEqual(['deny a']);
  });

  test("an installed package's files are named by the package, and may not approve", () => {
    const compilation = compilationOf({
      'rules/main.rules': 'use "@acme/policy/base.rules"',
      'node_modules/@acme/policy/base.rules': `use "./more/inner.rules"\n${RULE}`,
      'node_modules/@acme/policy/more/inner.rules': 'allow Read',
    });
    expect(verbsOf(compilation)).toEqual(['allow @acme/policy/more/inner.rules:1', 'deny @acme/policy/base.rules:2']);
    expect(compilation.diagnostics).toMatchObject([{ code: 'packaged-allow' }]);
  });

  test.each([
    ['./team', 'Write `./team.rules`.'],
    ['./taem.rules', 'Did you mean `./team.rules`?'],
    ['team.rules', 'For the file beside this one, write `./team.rules`.'],
  ])('`use "%s"` gets a hint', (specifier, help) => {
    const { diagnostics } = compilationOf({ 'rules/team.rules': '', 'rules/main.rules': `use "${specifier}"` });
    expect(diagnostics).toMatchObject([{ code: 'missing-import', help }]);
  });
});

describe('a rules file as users save it', () => {
  const TEXT = 'deny Stop when fails `a\n  b`\n  reason """\n    Größe\n    请\n    """\n# end\n';
  const policyOf = (content) => policyFor(compilationOf({ 'rules/main.rules': content }), 'claude');

  test.each([
    ['a BOM', `\uFEFF${TEXT}`],
    ['CRLF', TEXT.replaceAll('\n', '\r\n')],
    ['tabs', TEXT.replace('  reason', '\treason').replaceAll('    ', '\t\t')],
    ['no last newline', TEXT.trimEnd()],
  ])('with %s means the same', (_, content) => {
    expect(policyOf(content)).toEqual(policyOf(TEXT));
    expect(policyOf(content).rules[0].reason).toEqual(['Größe\n请']);
  });

  test.each(['utf16le', 'latin1'])('in %s gets a message that names the cause', (encoding) => {
    const { diagnostics } = compilationOf({ 'rules/main.rules': Buffer.from('deny Bash reason "Größe"', encoding) });
    expect(rendered(diagnostics)).toContain('Save the file as UTF-8.');
  });
});
