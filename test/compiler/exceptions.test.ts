import { afterEach, describe, expect, test, vi } from 'vitest';
import { bash, guarded } from '../support/project.ts';
import { compiled, complaints, diagnosed } from '../support/rules.ts';

const codesOf = async (text, files) => (await diagnosed(text, files)).map(({ code }) => code);
const verbsOf = (text, files) => compiled(text, files).rules.map(({ rule }) => rule.verb);

const RULE = 'a: deny Bash when runs "deploy" reason "r"\n';

describe('until', () => {
  afterEach(() => vi.useRealTimers());
  const EXCEPT = `${RULE}except a when has "--fast" until "2031-03-01" reason "r"\n`;

  test.each([
    ['except a when has "--fast"', 'deny'],
    ['disable a', 'pass'],
  ])('`%s` ends in the built guard as the day starts', async (head, plain) => {
    const clock =
      'const Real = Date; globalThis.Date = class extends Real { constructor(...given) { super(...(given.length ? given : [process.env.NOW])); } };';
    const here = await guarded(`${RULE}${head} until "2999-03-01" reason "r"`, { 'clock.cjs': clock });
    const at = (NOW, host, command) =>
      here.fire(host, bash(command), { env: { NOW, NODE_OPTIONS: '-r ./clock.cjs' } }).verdict;
    expect(at('2999-02-28T23:59:59Z', 'claude', 'deploy --fast')).toBe('pass');
    expect(at('2999-02-28T23:59:59Z', 'codex', 'deploy')).toBe(plain);
    expect(at('2999-03-01T00:00:00Z', 'claude', 'deploy --fast')).toBe('deny');
  });

  test('warns from that day on, and changes neither the rules nor the fate of examples', async () => {
    const text = `${EXCEPT}expect pass Bash "deploy --fast"\nexpect deny Bash "deploy --fast" given today = 20310301`;
    vi.setSystemTime('2031-02-28T23:59:59Z');
    const before = compiled(text).rules[0].rule;
    expect(await codesOf(text)).toEqual([]);
    expect(await codesOf(`${EXCEPT}expect deny Bash "deploy --fast"`)).toEqual(['failed-example']);
    vi.setSystemTime('2031-03-01T00:00:00Z');
    expect(await codesOf(text)).toEqual(['expired']);
    expect(await codesOf(`${EXCEPT}expect deny Bash "deploy --fast"`)).toEqual(['expired']);
    expect(compiled(text).rules[0].rule).toEqual(before);
  });
});

describe('required', () => {
  const files = {
    'acme/a.rules':
      'a: required deny Bash when runs "a" reason "r"\nb: deny Bash when runs "b" reason "r"\nexcept a when has "-n" reason "r"',
    './team.rules': 'use "acme/a.rules" as warn acknowledge idle-softening',
  };

  test.each(['disable a', 'disable a until "2999-01-01"', 'except b, a when has "-x"', 'soften a as ask'])(
    'refuses `%s` from another file',
    async (head) => expect(await codesOf(`use "acme/a.rules"\n${head} reason "r"`, files)).toEqual(['required-rule']),
  );

  test('outlasts `use … as`, which says so', async () => {
    expect(verbsOf('use "acme/a.rules" as ask', files)).toEqual(['deny', 'ask']);
    expect(verbsOf('use "./team.rules"', files)).toEqual(['deny', 'warn']);
    expect(await complaints('use "acme/a.rules" as ask', files)).toContain('no effect on what is required: `a`');
  });

  test('keeps the exceptions of its own file', async () => {
    expect(await complaints('use "acme/a.rules"\nexpect pass Bash "a -n"\nexpect deny Bash "a"', files)).toBe('');
  });
});

describe('soften', () => {
  const files = {
    'acme/a.rules': `${RULE}b: deny Bash when runs "b" reason "r"\nc: ask Bash when runs "c" reason "r"`,
  };

  test.each([
    ['\nsoften a as ask reason "r"', ['ask', 'deny', 'ask']],
    ['\nsoften a, c as warn reason "r"', ['warn', 'deny', 'warn']],
    ['\nsoften a as warn reason "r"\nsoften a as ask reason "r"', ['ask', 'deny', 'ask']],
    [' as ask\nsoften a as warn reason "r"', ['warn', 'ask', 'ask']],
    [' as warn\nsoften a as ask reason "r"', ['warn', 'warn', 'ask']],
  ])('%j', (rest, verbs) => expect(verbsOf(`use "acme/a.rules"${rest}`, files)).toEqual(verbs));

  test('keeps its statement beside the rule', () => {
    const [{ texts }] = compiled('use "acme/a.rules"\nsoften a as ask reason "r"', files).rules;
    expect(texts).toEqual([RULE.trim(), 'soften a as ask reason "r"']);
  });

  test('is not for a package to do to the project', async () => {
    expect(await codesOf(`use "acme/b.rules"\n${RULE}`, { 'acme/b.rules': 'soften a as warn reason "r"' })).toEqual([
      'foreign-rule',
    ]);
  });
});

test.each([
  ['deny Stop reason "r"', 'ask', ['idle-softening']],
  ['deny Stop reason "r"', 'warn', []],
  ['ask Bash reason "r"', 'warn', ['idle-softening']],
])('using `%s` as %s gives %j', async (rule, as, codes) => {
  expect(await codesOf(`use "./a.rules" as ${as}`, { './a.rules': rule })).toEqual(codes);
});

describe('acknowledge', () => {
  const CONTENT = 'deny Write when content ~ "a" reason "r"';

  test('silences that warning on that statement alone', async () => {
    expect(await codesOf(`${CONTENT} acknowledge unknown-content`)).toEqual([]);
    expect(await codesOf(`${CONTENT} acknowledge odd-pattern`)).toEqual(['unknown-content']);
    expect(await codesOf(`${CONTENT} acknowledge unknown-content\n${CONTENT.replace('"a"', '"b"')}`)).toEqual([
      'unknown-content',
    ]);
  });

  test('works on a name, or on the rule that uses it', async () => {
    const [name, rule] = ['let $a = "!a"', 'deny Read when path is $a reason "r"'];
    expect(await codesOf(`${name}\n${rule}`)).toEqual(['odd-pattern']);
    expect(await codesOf(`${name} acknowledge odd-pattern\n${rule}`)).toEqual([]);
    expect(await codesOf(`${name}\n${rule} acknowledge odd-pattern`)).toEqual([]);
  });

  test('lets `check --strict` pass, by the name that it showed', async () => {
    const here = await guarded(CONTENT);
    const refused = here.cli(['check', '--strict']);
    expect(refused.status).toBe(1);
    here.write({ 'rules/main.rules': `${CONTENT} ${/`(acknowledge .*)`/.exec(refused.stderr)[1]}` });
    expect(here.cli(['check', '--strict']).status).toBe(0);
  });
});

test("an exception may test a field that only one of its rule's subjects has", async () => {
  const text =
    'a: deny Bash, mcp__* reason "r"\nexcept a when runs "ls" reason "r"\nexpect pass Bash "ls"\nexpect deny mcp__a__ls';
  expect(await complaints(text)).toBe('');
});
