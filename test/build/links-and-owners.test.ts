import { chmodSync, chownSync, mkdirSync, statSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { guarded, project, SETTINGS } from '../support/project.ts';
import { report } from '../support/session.ts';

const RULE = 'deny Bash when runs "one" reason "No."\n';

test.each([
  ['.codex/hooks', '../.claude/hooks', ''],
  ['.codex/hooks.json', '../.claude/settings.json', ''],
  ['.codex/hooks', '../.claude/hooks', 'option hosts = ["claude"]'],
])("a link from %s to %s is refused, since one host would get the other's file (%s)", (link, target, option) => {
  const place = project({ 'rules/main.rules': RULE + option });
  mkdirSync(place.path('.codex'));
  symlinkSync(target, place.path(link));
  expect(report(place, ['build'])).toMatchObject({ status: 1, error: expect.stringContaining('A link makes') });
  expect(place.exists('.claude')).toBe(false);
});

test.skipIf(process.getuid() !== 0)('what root builds for someone stays theirs', async () => {
  const place = project({ 'rules/main.rules': RULE, [SETTINGS.claude]: '{}' });
  chownSync(place.root, 1234, 1234);
  chownSync(place.path(SETTINGS.claude), 4321, 99);
  chmodSync(place.path(SETTINGS.claude), 0o600);
  await place.build();
  expect(statSync(place.path(SETTINGS.claude))).toMatchObject({ uid: 4321, gid: 99, mode: 0o100600 });
  for (const file of ['.codex', '.codex/hooks/hookrules/policy.json'])
    expect(statSync(place.path(file)).uid).toBe(1234);
});

test('each file that looks meant to hold rules, and is not loaded, is named', async () => {
  const missed = ['Team.Rules', 'sub/a.rules', 'team.RULES', 'team.rule', 'team.rules ', 'team.rules.txt'];
  const others = ['README.md', 'main.rules~', 'main.rules.orig', '.main.rules.swp', 'check.sh'];
  const place = await guarded(RULE, Object.fromEntries([...missed, ...others].map((name) => [`rules/${name}`, RULE])));
  const named = Array.from(
    place.cli(['build']).stderr.matchAll(/^note: rules\/(.*) is not in force/gm),
    ([, name]) => name,
  );
  expect(named).toEqual(missed);
});
