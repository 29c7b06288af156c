import { describe, expect, test } from 'vitest';
import { after, contextOf, HOSTS, noticeOf, patch, write } from '../../support/calls.ts';
import { bash, guarded } from '../../support/project.ts';

describe.each(HOSTS)('on %s', (host) => {
  test('`say` is for the model; `notify` and failures are for the person', async () => {
    const project = await guarded(`
a: on SessionStart say "said" say \`echo printed\` notify "shown" notify \`echo echoed\` run \`echo unseen\`
b: on SessionStart run \`echo broke; exit 3\` say "ran: {{output}}" notify \`false\``);
    const fired = project.fire(host, { hook_event_name: 'SessionStart', source: 'startup' });
    expect(contextOf(fired)).toBe('said\nprinted\nran: broke');
    expect(noticeOf(fired)).toBe('shown\nechoed\n`echo …` failed (b).\nbroke\n`false` failed (b).');
  });

  test('reactions go in source order, imports first, each asked at its turn', async () => {
    const project = await guarded(
      `after Write run \`echo 2 >> order\`
use "./lib/first.rules"
after Write when succeeds \`grep -q 2 order\` run \`echo 3 >> order\` run \`echo 4 >> order\`
after Write say \`cat order\``,
      { 'rules/lib/first.rules': 'after Write run `echo 1 >> order`', a: '' },
    );
    expect(contextOf(project.fire(host, after(host, write(host, 'a'))))).toBe('1\n2\n3\n4');
  });

  test('a command runs once for each distinct text in an event', async () => {
    const project = await guarded(`
before Bash run \`echo all >> runs\` run \`echo {{program}} >> runs\`
before Bash when succeeds \`echo all >> runs\` say "once"`);
    expect(contextOf(project.fire(host, bash('a; b; a')))).toBe('once');
    project.fire(host, bash('c'));
    expect(project.read('runs')).toBe('all\na\nb\nall\nc\n');
  });

  test('a denied call gets the actions of its decisions, and is not prepared for', async () => {
    const project = await guarded(`
before Bash run \`touch prepared\` say "hello"
deny Bash when runs "bad" reason "No." notify "Stopped {{program}}." run \`touch denied\``);
    const fired = project.fire(host, bash('bad'));
    expect([fired.verdict, noticeOf(fired), contextOf(fired)]).toEqual(['deny', 'Stopped bad.', undefined]);
    expect(['prepared', 'denied'].filter(project.exists)).toEqual(['denied']);
  });

  test('`after Write` sees files that now exist, and `after Delete` the rest', async () => {
    const rules = 'after Write say "wrote {{path.name}}"\nafter Delete say "deleted {{path.name}}"';
    const project = await guarded(rules, { made: '', moved: '', kept: '' });
    const call = bash('touch made never; mv old moved; rm gone kept');
    expect(contextOf(project.fire(host, after(host, call)))).toBe('wrote made\nwrote moved\ndeleted old\ndeleted gone');
  });
});

test('`after` fires for a call that failed', async () => {
  const project = await guarded('after Write say "wrote {{path.name}}"', { out: '' });
  const failure = { ...bash('make > out'), hook_event_name: 'PostToolUseFailure', error: 'Exit code 2' };
  expect(contextOf(project.fire('claude', failure))).toBe('wrote out');
});

describe('a shell `apply_patch`, which Codex reports twice', () => {
  const call = patch('*** Add File: a', '+1');
  const reports = [bash(`apply_patch <<'EOF'\n${call.tool_input.command}EOF`), { ...call, parent_tool_use_id: 'c1' }];

  test('repeats no action and no warning', async () => {
    const project = await guarded(`
before Write say "act"
before * say "any"
on PreToolUse say "event"
before apply_patch say "tool"
w: warn Write reason "warning"`);
    expect(reports.map((it) => contextOf(project.fire('codex', it)))).toEqual(['warning [w]\nact\nany\nevent', 'tool']);
  });

  test('is logged again if only the second report is denied', async () => {
    const project = await guarded('before * log "log"\ndeny Write when tool == "apply_patch" reason "." notify "No."');
    expect(reports.map((it) => noticeOf(project.fire('codex', it)))).toEqual([undefined, 'No.']);
    expect(project.read('log').match(/"verdict":"\w+"/g)).toEqual(['"verdict":"pass"', '"verdict":"deny"']);
  });
});
