import { expect, test } from 'vitest';
import { complaints } from '../support/rules.ts';

/** Rules, examples that hold, and an example that must fail. */
test.each([
  [
    'after Bash when runs "npm test" mark "tested"\nafter Write unmark "tested"\ndeny Stop unless marked "tested" reason "r"',
    [
      'mark Bash "npm test" gives "tested"',
      'unmark Write "a"',
      'deny Stop',
      'pass Stop given marked "tested"',
      'deny Stop given marked "tested" = false',
    ],
    'no mark Bash "npm test"',
  ],
  [
    'a: before Write once say "a"\nb: after Write every 3 notify "b"',
    [
      'say Write "a"',
      'no say Write "a" given earlier = 1',
      'no notify Write "a"',
      'notify Write "a" given earlier = 2',
      'no say Write "a" by b',
    ],
    'say Write "a" given earlier = 1',
  ],
  [
    'deny Stop when session.written is "src" unless session.written is "docs" reason "r"',
    ['deny Stop given session.written = "src/a.ts"', 'pass Stop given session.written = ["src/a.ts", "docs/a.md"]'],
    'deny Stop given session.written = []',
  ],
  [
    'before Bash replace /pip install (.+)/ with "uv add {{match.1}}"',
    ['replace Bash "pip install rich" gives "uv add rich"'],
    'replace Bash "pip list"',
  ],
  [
    'deny Bash reason `why`',
    ['deny Bash "a" given succeeds `why`, output = "Because." gives "Because."'],
    'pass Bash "a"',
  ],
  [
    'slash "todo" notify "Looking for {{args}}"',
    ['notify slash "todo a b" gives "for a b"', 'notify slash "/todo"', 'no notify UserPromptSubmit "todo"'],
    'notify slash "/todos"',
  ],
  ['before Bash when runs "terraform" hook `./a.sh`', ['hook Bash "terraform apply"'], 'hook Bash "ls"'],
  ['before Bash review "q"', ['review Bash "ls" given host = "claude"'], 'review Read "a"'],
  ['on SessionStart offer ["a"] as "Do {{choice}}"', ['offer SessionStart'], 'offer Stop'],
  [
    'before Delete save',
    ['save Delete "a.txt" given exists', 'save Bash "rm a.txt" given exists "a.txt"'],
    'save Read "a.txt"',
  ],
  [
    'deny Bash unless user == "alice" reason "r"',
    ['pass Bash "a" given user = "alice"', 'deny Bash "USER=alice a"'],
    'pass Bash "a" given user = "bob"',
  ],
  [
    'deny Bash when host == "claude" reason "r"',
    ['pass Bash "a" given host = ["copilot", "cursor", "codex"]'],
    'deny Bash "a" given host = ["claude", "copilot"]',
  ],
  [
    'deny Delete when path is "src" reason "r"',
    ['deny PowerShell "Remove-Item src -Recurse"'],
    'deny PowerShell "Get-Item src"',
  ],
  ['deny PowerShell when input.command ~ "a" reason "r"', ['deny PowerShell "a"'], 'deny PowerShell "b"'],
])('%j', async (rules, holding, failing) => {
  expect(await complaints([rules, ...holding].join('\nexpect '))).toBe('');
  expect(await complaints(`${rules}\nexpect ${failing}`)).toContain('This example expects');
});
