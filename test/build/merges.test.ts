import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { policyFile } from '../../src/build/policy-file.ts';
import { merging } from '../support/branches.ts';
import { HOSTS, noticeOf } from '../support/calls.ts';
import { bash, guarded, project, SETTINGS } from '../support/project.ts';
import { compiled } from '../support/rules.ts';
import { report } from '../support/session.ts';

const KINDS = [
  (n) => `deny Bash when runs "tool${n}" reason "No."`,
  (n) => `rule-${n}: ask Write\n  when path is "gen/${n}"\n  reason "Generated."`,
  (n) => `deny mcp__server${n}__* reason "Not this server."`,
  (n) => `# About ${n}.\nallow Bash when runs "safe${n}"`,
  (n) => `after Write when path is "*.x${n}" run \`fmt {{path}}\`\nexpect run Write "a.x${n}"`,
  (n) => `warn Read when path is "${n}.log" reason "Long."`,
];

const edit = fc.record({
  how: fc.constantFrom('add', 'add', 'drop', 'change'),
  at: fc.nat(1000),
  kind: fc.nat(KINDS.length - 1),
});
const pair = fc.record({
  base: fc.array(fc.nat(KINDS.length - 1), { minLength: 6, maxLength: 20 }),
  ours: edit,
  theirs: edit,
  gap: fc.constantFrom('\n', '\n\n'),
});

test('where the rules merge cleanly, at least 97% of policies do, and each equals a rebuild', () => {
  const place = project({}, { git: false });
  const merged = ([ours, base, theirs]) => {
    place.write({ ours, base, theirs });
    const { status, stdout } = spawnSync('git', ['merge-file', '-p', 'ours', 'base', 'theirs'], {
      cwd: place.root,
      encoding: 'utf8',
    });
    return status === 0 ? stdout : undefined;
  };
  const policyOf = (rules) => policyFile(compiled(rules), 'project', false);
  const results = fc.sample(pair, { numRuns: 400, seed: 1, unbiased: true }).flatMap(({ base, ours, theirs, gap }) => {
    const rules = base.map((kind, n) => KINDS[kind](n));
    const edited = ({ how, at, kind }, n) =>
      how === 'add'
        ? rules.toSpliced(at % (rules.length + 1), 0, KINDS[kind](n))
        : rules.toSpliced(at % rules.length, 1, ...(how === 'drop' ? [] : [KINDS[kind](n)]));
    const sides = [edited(ours, 100), rules, edited(theirs, 200)].map((it) => `${it.join(gap)}\n`);
    const source = merged(sides);
    return source === undefined ? [] : { source, policy: merged(sides.map(policyOf)) };
  });
  const clean = results.filter(({ policy }) => policy !== undefined);
  expect(results.length).toBeGreaterThan(250);
  expect(clean.length / results.length).toBeGreaterThanOrEqual(0.97);
  for (const { source, policy } of clean) expect(policy).toBe(policyOf(source));
});

const BASE = 'allow Bash when runs "ls"\ndeny Bash when runs "base" reason "No."\n';
const denying = (name) => `${BASE}deny Bash when runs "${name}" reason "No."\n`;

test.each(['merge', 'diff3', 'zdiff3'])(
  'a policy in %s conflict holds the rules of both sides, approves nothing and says so',
  async (style) => {
    const place = await guarded(BASE);
    place.git('config', 'merge.conflictStyle', style);
    await merging(place, { 'rules/main.rules': denying('ours') }, { 'rules/main.rules': denying('theirs') });
    for (const host of HOSTS) {
      const verdicts = ['base', 'ours', 'theirs', 'ls', 'git merge --abort'].map(
        (it) => place.enter(host, bash(it)).verdict,
      );
      expect(verdicts).toEqual(['deny', 'deny', 'deny', 'pass', 'pass']);
      expect(noticeOf(place.enter(host, bash('ls')))).toMatch(/merge conflict.*hookrules build/);
    }
  },
);

describe('build', () => {
  const [ours, theirs] = [
    { 'rules/x.rules': 'on PreCompact notify "A."\n' },
    { 'rules/y.rules': 'on PostCompact notify "B."\n' },
  ];

  test("mends conflicts in its own files and entries, and keeps the user's settings", async () => {
    const place = await guarded(BASE, { [SETTINGS.claude]: '{\n  "model": "opus"\n}\n' });
    expect(await merging(place, ours, theirs)).toEqual(expect.arrayContaining(Object.values(SETTINGS)));
    expect(place.cli(['build']).status).toBe(0);
    expect(report(place, ['build', '--check']).files).toEqual([]);
    expect(JSON.parse(place.read(SETTINGS.claude))).toMatchObject({
      model: 'opus',
      hooks: { PreCompact: [{}], PostCompact: [{}] },
    });
  });

  test("leaves a conflict in the user's settings to the user", async () => {
    const place = await guarded(BASE, { [SETTINGS.claude]: '{\n  "model": "opus"\n}\n' });
    const choosing = (model) => ({ [SETTINGS.claude]: place.read(SETTINGS.claude).replace('opus', model) });
    await merging(place, choosing('a'), choosing('b'));
    const conflicted = place.read(SETTINGS.claude);
    expect(report(place, ['build'])).toMatchObject({
      status: 1,
      error: expect.stringContaining('merge conflict in settings'),
    });
    expect(place.read(SETTINGS.claude)).toBe(conflicted);
  });
});

test.each(HOSTS)('on %s, the person hears at the start of an entry that a clean merge has dropped', async (host) => {
  const gate = (name) => `deny Stop unless exists "${name}" reason "Go on."\n`;
  const place = await guarded(gate('a') + BASE);
  expect(
    await merging(place, { 'rules/main.rules': BASE }, { 'rules/main.rules': gate('a') + BASE + gate('b') }),
  ).toEqual([]);
  expect(noticeOf(place.enter(host, { hook_event_name: 'SessionStart' }))).toMatch(
    /no entry for Stop.*hookrules build/,
  );
});
