import { expect, test } from 'vitest';
import { runExamples } from '../../src/examples/examples.ts';
import { compiled, complaints } from '../support/rules.ts';

test.each(
  Object.entries({
    'each act, by a tool and by a command': `deny Write when path is "a" reason "r"
deny Fetch when domain ~ "Example" reason "r"
expect deny Edit "a"
expect deny Delete "a"
expect deny Bash "rm a"
expect pass Read "a"
expect deny Fetch "https://example.com"`,
    'files that are given': `deny Edit when path is "a" reason "r"
deny Read when path is "*.pem" reason "r"
deny Agent when exists "lock" reason "r"
expect pass Write "a"
expect deny Write "a" given exists
expect deny Bash "echo > a" given exists "a"
expect deny Bash "cat *" given exists "key.pem"
expect deny Agent given exists ["b", "lock"]
expect pass Agent given exists = false`,
    'no real file or variable': `deny Bash when exists "/etc" or env.PATH or git.branch reason "r"
expect pass Bash "ls"`,
    'facts that are given': `deny Bash when env.CI and mode == "plan" and agent == "x" and cwd is "src" reason "r"
ask Bash when git.changed is "src/**" and git.dirty reason "r"
expect deny Bash "a" given env.CI = 1, mode = "plan", agent = "x", cwd = "src"
expect ask Bash "a" given git.changed = ["src/a"]
expect pass Bash "a" given git.changed = []`,
    'content, and what follows from it': `warn Write when lines > 2 reason "{{lines}} lines"
expect warn Write "a" given content = "a\\nb\\nc" gives "3 lines"
expect warn Write "a" given lines = 9`,
    'commands that are answered, not run': `deny Stop when fails \`false\` reason "It says {{output}}"
expect pass Stop
expect pass Stop given succeeds
expect pass Stop given fails \`false\` = false
expect deny Stop given fails \`false\`, output = "no" gives "It says no"`,
    'tools by their input': `deny mcp__a-b__* when input.x[0] == 1 reason "r"
deny Agent when input.prompt ~ "secret" reason "r"
expect deny mcp__a_b__c "{\\"x\\": [1]}"
expect deny mcp__a_b__c given input.x[0] = 1
expect pass mcp__a_b__c
expect deny Agent "find the secret"`,
    events: `deny UserPromptSubmit when prompt ~ "key" reason "r"
on SessionStart when event.source == "compact" say "Recap."
on FileChanged when path is ".env" notify "{{path.name}} changed"
expect deny UserPromptSubmit "my key"
expect say SessionStart given event.source = "compact"
expect notify FileChanged ".env" gives ".env changed"`,
    'every action': `before Bash when runs "npm" replace "npm" with "pnpm"
before Agent set input.model = "haiku"
before * log "audit.jsonl"
after Write when path is "*.ts" run \`fmt {{path}}\`
after Delete notify "gone"
after Bash when failed say "again"
after Read redact /sk-\\w+/
expect replace Bash "npm ci" gives "pnpm ci"
expect set Agent "go" gives "haiku"
expect log mcp__a__b gives "audit.jsonl"
expect run Bash "echo > src/a.ts" gives "fmt /home/user/project/src/a.ts"
expect notify Bash "rm a" given exists "a"
expect say Bash "make" given failed
expect redact Read "a" given result = "a sk-1" gives "a [redacted]"`,
    'pass, where a rule warns or only part of a call is allowed': `warn Bash when runs "a" reason "r"
allow Bash when runs "ls"
expect pass Bash "a"
expect allow Bash "ls"
expect pass Bash "ls; b"`,
  }),
)('examples can state %s', async (_, text) => {
  expect(await complaints(text)).toBe('');
});

test.each([
  ['expect pass Bash "ls"', ['claude', 'codex']],
  ['expect pass mcp__a__b', ['claude', 'codex']],
  ['expect pass Bash "ls" given host = "codex"', ['codex']],
  ['option hosts = ["codex"]\nexpect pass Bash "ls"', ['codex']],
  ['expect pass Monitor "ls"', ['claude']],
  ['expect pass apply_patch "*** Begin Patch\\n*** Delete File: a\\n*** End Patch"', ['codex']],
  ['expect pass ConfigChange', ['claude']],
  ['a: deny Bash when host == "codex" reason "r"\nexpect deny Bash "ls" by a', ['codex']],
])('%s runs on %j', async (text, hosts) => {
  expect(await runExamples(compiled(text))).toMatchObject(hosts.map((host) => ({ host, failure: undefined })));
});
