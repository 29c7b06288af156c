import { describe, expect, test } from 'vitest';
import { KEYWORDS } from '../../grammar/tokens.ts';
import { parse } from '../../src/compiler/parse.ts';

function statements(text) {
  const { file, diagnostics } = parse({ name: 'main.rules', text });
  expect(diagnostics.map(({ message }) => message)).toEqual([]);
  return file.statements;
}

const withoutSpans = (tree) =>
  JSON.parse(JSON.stringify(tree, (key, value) => (/span$/i.test(key) ? undefined : value)));
const statement = (text) => withoutSpans(statements(text)[0]);
const expression = (text) => statement(`let $a = ${text}`).value;
const field = (name) => ({ kind: 'field', name });
const text = (value) => ({ kind: 'text', value, parts: [value] });

describe('statements', () => {
  test('a rule with every clause', () => {
    expect(
      statement(
        'a: warn Bash, "My Tool" | mcp__git-hub__* when piped unless stdin unless $b say "c" reason "d" log "e"',
      ),
    ).toEqual({
      kind: 'rule',
      name: { text: 'a' },
      verb: 'warn',
      subjects: [
        { text: 'Bash', quoted: false },
        { text: 'My Tool', quoted: true },
        { text: 'mcp__git-hub__*', quoted: false },
      ],
      when: field('piped'),
      unless: [field('stdin'), { kind: 'reference', name: 'b' }],
      reason: text('d'),
      actions: [
        { kind: 'say', value: text('c') },
        { kind: 'log', value: text('e') },
      ],
    });
  });

  test('actions', () => {
    expect(
      statement('before * replace "a" with "b" set input.run = -1.5 redact /c/i with "d" run `e` within 9').actions,
    ).toEqual([
      { kind: 'replace', from: text('a'), to: text('b') },
      { kind: 'set', field: field('input.run'), value: { kind: 'number', value: -1.5 } },
      { kind: 'redact', pattern: { kind: 'regex', source: 'c', flags: 'i' }, mask: text('d') },
      { kind: 'run', value: { kind: 'command', value: 'e', parts: ['e'], within: { kind: 'number', value: 9 } } },
    ]);
  });

  test.each([
    ['use "std/git" as warn', { kind: 'use', path: text('std/git'), as: 'warn' }],
    [
      'export let $é-1 = true',
      { kind: 'let', exported: true, name: { text: 'é-1' }, value: { kind: 'boolean', value: true } },
    ],
    [
      'option hosts = ["a",]',
      { kind: 'option', name: { text: 'hosts' }, value: { kind: 'list', members: [text('a')] } },
    ],
    ['disable a/b,\n  on reason "c"', { kind: 'disable', rules: [{ text: 'a/b' }, { text: 'on' }], reason: text('c') }],
    [
      'except when when piped reason "c"',
      { kind: 'except', rules: [{ text: 'when' }], when: field('piped'), reason: text('c') },
    ],
  ])('%s', (source, tree) => expect(statement(source)).toEqual(tree));

  test.each(['gives "c" by d', 'by d gives "c"'])('an example that ends with %s', (ending) => {
    expect(statement(`expect say Write "a" given piped, exists "b" = false, fails, lines = 3 ${ending}`)).toEqual({
      kind: 'expect',
      outcome: 'say',
      subject: { text: 'Write', quoted: false },
      text: text('a'),
      given: [
        { fact: field('piped') },
        { fact: { kind: 'exists', about: text('b') }, value: { kind: 'boolean', value: false } },
        { fact: { kind: 'fails' } },
        { fact: field('lines'), value: { kind: 'number', value: 3 } },
      ],
      gives: text('c'),
      by: { text: 'd' },
    });
  });

  test.each(['deny-list', 'git/force-push', '2fa', '404', 'v1.2', 'правило', '规则_一', 'नियम', ...KEYWORDS])(
    'a rule named %s',
    (name) => {
      const [rule, disable, example] = statements(
        `${name}: allow Read\ndisable ${name} reason "a"\nexpect allow Read by ${name}`,
      );
      expect([rule.name.text, disable.rules[0].text, example.by.text]).toEqual([name, name, name]);
    },
  );
});

describe('conditions', () => {
  test.each(['input.dry-run', 'input.-i', 'event.reason', 'code.from', 'input.a[0][12].b', 'env.ÉTÉ'])(
    'the field %s',
    (name) => {
      expect(expression(name)).toEqual(field(name));
      expect(expression(`"{{ ${name} }}"`).parts).toEqual([field(name)]);
    },
  );

  test.each(['~', 'is', 'is not', '==', '!=', '<', '<=', '>', '>='])('the operator %s', (operator) => {
    expect(expression(`flag "-m" ${operator}[1]`)).toMatchObject({
      operator,
      field: { name: 'flag', argument: '-m' },
      value: { kind: 'list' },
    });
  });

  test('`not` binds tighter than `and`, and parentheses leave no node', () => {
    expect(expression('not has "a" and ((path is not unknown or $b))')).toEqual({
      kind: 'and',
      operands: [
        { kind: 'not', operand: { kind: 'has', value: text('a') } },
        {
          kind: 'or',
          operands: [
            { kind: 'unknown', field: field('path'), negated: true },
            { kind: 'reference', name: 'b' },
          ],
        },
      ],
    });
  });
});

describe('literals', () => {
  test.each([
    [String.raw`"a\"\\\n\t\u00e9 # b"`, 'a"\\\n\té # b'],
    ['""', ''],
    ['"""\n    a\n\n      "b"\\n\n  """', 'a\n\n  "b"\n'],
    ['"""\n\ta\n\t\tb\n"""', 'a\n\tb'],
    ['"""\ndeny Bash\n\n# a\n"""', 'deny Bash\n\n# a'],
    ['"""say "a""""', 'say "a"'],
    ['"""a\n   b"""', 'a\nb'],
    ['`printf "\\n" \\`date\\` \\\\ #`', 'printf "\\n" `date` \\\\ #'],
    ['`cat <<EOF\nexport A=1\n\nEOF`', 'cat <<EOF\nexport A=1\n\nEOF'],
  ])('%j', (source, value) => expect(expression(source).value).toBe(value));

  test('a slash in a class or after a backslash does not end a regex', () => {
    expect(expression(String.raw`/[/#]\/"/ms`)).toEqual({ kind: 'regex', source: String.raw`[/#]\/"`, flags: 'ms' });
  });

  test.each(['"a {{flag "-m"}}"', String.raw`"a {{flag \"-m\"}}"`, '`a {{flag "-m"}}`'])('a flag in %s', (source) => {
    expect(expression(source)).toMatchObject({
      value: 'a {{flag "-m"}}',
      parts: ['a ', { name: 'flag', argument: '-m' }],
    });
  });

  test.each([
    ['`docker ps {{.Names}} {{json .}} {{}}`', 'docker ps {{.Names}} {{json .}} {{}}'],
    [String.raw`"\u007b{x}}"`, '{{x}}'],
  ])('%s holds no placeholder', (source, value) => expect(expression(source).parts).toEqual([value]));
});

describe('layout', () => {
  const CLEAN =
    'a: deny Bash # b\n  # c\n  when runs [\n    "d",\n] reason """\n    e {{ path }}\n      f\n  """\n  run `g\nh`\n\n# i\nallow Read\n';

  test.each([
    ['a byte order mark', `\uFEFF${CLEAN}`],
    ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
    ['lone CR', CLEAN.replaceAll('\n', '\r')],
    ['tabs', CLEAN.replace(/^ {2}/gm, '\t')],
    ['no final newline', CLEAN.trimEnd()],
  ])('%s changes no value, and spans index the text as given', (_, source) => {
    const parsed = statements(source);
    expect(withoutSpans(parsed)).toEqual(withoutSpans(statements(CLEAN)));
    const slice = ({ span }) => source.slice(span.start, span.end);
    expect([parsed[0].name, parsed[0].reason.parts[1], parsed[1]].map(slice)).toEqual(['a', 'path', 'allow Read']);
  });

  test.each(['', '\uFEFF', '\n \n', '# a\n\n  # b'])('%j has no statements', (source) =>
    expect(statements(source)).toEqual([]),
  );

  test('long files, lists, chains and texts', () => {
    expect(statements('deny Bash when runs "a" and not has "b" reason "c"\n'.repeat(10_000))).toHaveLength(10_000);
    expect(expression(`[${'1, '.repeat(50_000)}]`).members).toHaveLength(50_000);
    expect(expression(`piped${' or stdin'.repeat(20_000)}`).operands).toHaveLength(20_001);
    expect(expression(`"${'{{\\n'.repeat(250_000)}"`).value).toHaveLength(750_000);
  });
});
