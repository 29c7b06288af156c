import { expect, test } from 'vitest';
import { judgeIn, policyOf } from '../../support/judging.ts';
import { bash, project } from '../../support/project.ts';

const here = project();
const outcomeOf = async (rules, call) => (await judgeIn(here, policyOf(rules), call)).outcome;

test.each([
  ['/^pip install (.+)/ with "uv add {{match.1}}"', 'sudo pip install a "b c" && ls', 'sudo uv add a "b c" && ls'],
  ['/^pip install (.+)/ with "uv add {{match.1}}"', "pip install '$(id)' \\;", "uv add '$(id)' \\;"],
  ['/^pip install (.+)/ with "uv add {{match.1}}"', 'pip install "$A" "$B"', 'uv add "$A" "$B"'],
  ['/^pip install (.+)/ with "uv add {{match.1}}"', 'sh -c "pip install a"', 'sh -c "uv add a"'],
  ['/pip install/ with "uv add"', 'echo pip install; git commit -m "pip install"', undefined],
  ['/http:(?<rest>\\S+)/ with "https:{{match.rest}}"', 'frob --url=http://a.b/c -v', 'frob --url=https://a.b/c -v'],
  ['/--tag=(\\w+)(-rc)?/ with "--tag {{match.1}}{{match.2}}"', 'frob --tag=next a', 'frob --tag next a'],
  ['/^note (.+)/ with "git commit -m \'note: {{match.1}}\'"', 'note a b', "git commit -m 'note: a b'"],
  ['/ --no-verify/ with ""', 'git commit --no-verify -m a', 'git commit -m a'],
  ['/^frob (.*)x/ with "frob {{match.1}}"', "frob '$(id);x'", "frob '$(id);'"],
])('replace %s turns `%s` into `%s`', async (action, command, rewritten) => {
  expect((await outcomeOf(`before Bash replace ${action}`, command)).input?.command).toBe(rewritten);
});

test('a word that is made from an unknown one stops the rewrite, and says so', async () => {
  const { input, notices } = await outcomeOf('before Bash replace /^frob (.+)/ with "frob x{{match.1}}"', 'frob "$A"');
  expect([input, notices]).toEqual([undefined, [expect.stringContaining('a value is unknown')]]);
});

test.each([
  [
    'Bash when command ~ /push (\\w+) (?<to>\\w+)/',
    '{{match.0}}|{{match.1}}|{{match.to}}',
    'git push a b',
    'push a b|a|b',
  ],
  ['Bash when args ~ /^-x(\\d)/ or args ~ /^-y(\\d)/', '{{match.1}}', 'frob a -y7', '7'],
  ['Write when path ~ /src\\/(\\w+)\\.ts/', 'test/{{match.1}}.test.ts', 'touch src/a.ts', 'test/a.test.ts'],
])('in `deny %s`, %s is filled in', async (rule, text, command, reason) => {
  expect((await outcomeOf(`deny ${rule} reason "${text}"`, command)).rulings[0].reason).toBe(reason);
});

test('a value in a PowerShell call is quoted for PowerShell', async () => {
  const call = { ...bash('frob old'), tool_name: 'PowerShell' };
  expect((await outcomeOf('before Bash replace /old/ with "\\"it\'s\\""', call)).input.command).toBe("frob 'it''s'");
});
