import { describe, expect, test } from 'vitest';
import { compileProject, findProject } from '../../src/build/sources.ts';
import { HOSTS } from '../../src/model/policy.ts';
import { namedTranscripts } from '../../src/replay/find.ts';
import { replay } from '../../src/replay/replay.ts';
import { project } from '../support/project.ts';
import {
  claudeBash,
  claudeCall,
  codexBash,
  codexCall,
  codexItem,
  codexStart,
  firedIn,
  jsonl,
} from '../support/transcripts.ts';

const PUBLISH = 'publish: deny Bash when runs "npm publish" reason "No."\n';

/** `write` gives the text of each transcript for the project's folder. */
async function replayed(rules, write, files = {}) {
  const here = project({ 'rules/main.rules': rules, ...files });
  const texts = [write(here.root)].flat();
  here.write(Object.fromEntries(texts.map((text, index) => [`../past/${index}.jsonl`, text])));
  const compilation = compileProject(findProject(here.root));
  expect(compilation.diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  const job = { rules: compilation, checkouts: [here.root], hosts: HOSTS, ownOnly: false };
  const report = await replay({ ...job, files: namedTranscripts([here.path('../past')]) });
  return { ...report, here, fired: firedIn(report) };
}

test("memory is built up for each session, with its sub-agents' calls in order of time", async () => {
  const rules = `after Bash when runs "npm test" unless failed mark "tested"
gate: deny Bash when runs "git commit" unless marked "tested" reason "Test first."
third: before Bash when session.calls == 2 notify "Third."`;
  const at = (second, more) => ({ row: { timestamp: `2026-01-01T00:00:0${second}Z`, sessionId: 'one', ...more } });
  const { fired } = await replayed(rules, (root) => [
    jsonl(
      claudeBash(root, 'npm test', { ...at(1), failed: true }),
      claudeBash(root, 'git commit -m early', at(2)),
      claudeBash(root, 'git commit -m tested', at(4)),
    ),
    jsonl(claudeBash(root, 'git commit -m elsewhere', at(5, { sessionId: 'two' }))),
    jsonl(claudeBash(root, 'npm test', at(3, { isSidechain: true }))),
  ]);
  expect(fired).toMatchObject({
    gate: ['git commit -m early', 'git commit -m elsewhere'],
    third: ['git commit -m tested'],
  });
});

test('counts calls by rule and verdict, and names the rules that stayed idle', async () => {
  const rules = `${PUBLISH}env: ask Read when path is ".env" reason "Secret."
idle: deny Fetch reason "No."
dirty: deny Bash when git.dirty reason "Commit first."
stop: deny Stop reason "Go on."`;
  const report = await replayed(rules, (root) => [
    jsonl(claudeBash(root, 'sudo npm publish'), claudeBash(root, 'npm publish'), claudeBash(root, 'npm publish')),
    jsonl(codexStart(root), codexBash(root, 'echo npm publish'), codexBash(root, 'cat .env')),
  ]);
  expect(report).toMatchObject({
    transcripts: 2,
    calls: 5,
    verdicts: { deny: 3, ask: 1, pass: 1 },
    rules: [
      {
        rule: 'publish',
        count: 3,
        calls: [
          { host: 'claude', text: 'npm publish', count: 2, transcript: report.here.path('../past/0.jsonl'), line: 3 },
          { text: 'sudo npm publish', count: 1 },
        ],
      },
      { rule: 'env', place: 'rules/main.rules:2', calls: [{ host: 'codex', text: 'cat .env' }] },
    ],
    neverFired: [
      { rule: 'idle', unknown: [] },
      { rule: 'dirty', unknown: ['git.dirty'] },
    ],
    notReplayed: [{ rule: 'stop' }],
  });
});

test('runs and writes nothing, yet counts the reactions that were due', async () => {
  const rules = `probe: deny Bash when succeeds \`touch probed\` reason "No."
format: after Write run \`touch formatted\`
audit: before Bash log "audit.jsonl"`;
  const { fired, here } = await replayed(rules, (root) => jsonl(claudeBash(root, 'touch made')));
  expect(fired).toEqual({ format: ['touch made'], audit: ['touch made'] });
  expect(here.git('status', '--short')).toBe('?? rules/\n');
});

test('`after` sees results and failures, but no call that was refused or would be', async () => {
  const rules = `${PUBLISH}all: after Bash say "Seen."\nbad: after Bash when failed and result ~ "boom" say "Failed."`;
  const refused = { failed: true, ending: { permissionDecision: { decision: 'reject' } } };
  const { fired } = await replayed(rules, (root) => [
    jsonl(
      claudeBash(root, 'make', { failed: true, result: 'boom' }),
      claudeBash(root, 'ls', refused),
      claudeBash(root, 'npm publish'),
    ),
    jsonl(codexStart(root), codexCall('a', 'exec_command', { cmd: 'pwd' }, 'Command blocked by PreToolUse hook: No.')),
  ]);
  expect(fired).toEqual({ publish: ['npm publish'], all: ['make'], bad: ['make'] });
});

describe('facts of the past', () => {
  const MAIN = 'main: deny Write when git.branch is "main" reason "Branch first."\n';
  const onMain = { row: { gitBranch: 'main' } };

  test("the transcript's branch stands in for today's, inside the session's repository only", async () => {
    const { fired } = await replayed(`${MAIN}none: warn Write unless git.branch reason "Where?"`, (root) =>
      jsonl(
        claudeBash(root, 'touch a', onMain),
        claudeBash(root, 'touch ../b', onMain),
        claudeBash(root, 'touch c'),
        claudeBash(root, 'touch d', { row: { gitBranch: 'HEAD' } }),
      ),
    );
    expect(fired).toEqual({ main: ['touch a'], none: ['touch ../b', 'touch d'] });
  });

  test('a switch of branch is followed where the host does not note it, or notes it late', async () => {
    const at = (second) => ({ gitBranch: 'main', timestamp: `2026-01-01T00:00:${second}Z` });
    const switched = "Switched to a new branch 'fix'\n";
    const { fired } = await replayed(MAIN, (root) => [
      jsonl(
        claudeBash(root, 'git switch -c fix', { row: at(10), result: switched }),
        claudeBash(root, 'touch late', { row: at(11) }),
        claudeBash(root, 'touch noted', { row: at(50) }),
      ),
      jsonl(
        codexStart(root, { git: { branch: 'main' } }),
        codexBash(root, 'git -C .. switch -c fix', switched),
        codexBash(root, 'touch first'),
        codexBash(root, 'git checkout -b fix', switched),
        codexBash(root, 'touch second'),
        codexBash(root, 'git switch -', "Switched to branch 'main'\n"),
        codexBash(root, 'touch third'),
        codexBash(root, 'git switch -q fix'),
        codexBash(root, 'touch fourth'),
      ),
    ]);
    expect(fired).toEqual({ main: ['touch noted', 'touch first', 'touch third'] });
  });

  test('a file that the call made was not there before it, and one that it changed was', async () => {
    const write = (root, path, type) =>
      claudeCall(root, 'Write', { file_path: path, content: '' }, { ending: { toolUseResult: { type } } });
    const { fired, here } = await replayed(
      'frozen: deny Edit reason "Frozen."',
      (root) => [
        jsonl(write(root, 'new', 'create'), write(root, 'gone', 'update')),
        jsonl(
          codexStart(root),
          codexItem({ type: 'FileChange', changes: { [`${root}/new`]: { type: 'add', content: 'a\n' } } }),
        ),
      ],
      { new: '' },
    );
    expect(fired).toEqual({ frozen: [here.path('gone')] });
  });

  test('a session from another machine is judged as if the rules had been in its folder', async () => {
    const rules = `prod: deny Read when path is "config/prod.*" reason "No."\n${MAIN}`;
    const there = '/no/such/project';
    const { fired } = await replayed(rules, () =>
      jsonl(claudeBash(there, 'cat config/prod.yml'), claudeBash(there, 'touch a', onMain)),
    );
    expect(fired).toEqual({ prod: ['cat config/prod.yml'], main: ['touch a'] });
  });
});

describe('quotes', () => {
  const RULES = 'all: warn * reason "Seen."\nafter Bash redact /sk-\\w{20}/';
  const KEY = `sk-${'a'.repeat(20)}`;

  test('are masked, also where they are cut, and hold no contents of a file tool', async () => {
    const report = await replayed(RULES, (root) =>
      jsonl(
        claudeBash(root, `echo ${KEY}`),
        claudeBash(root, `echo ${'x'.repeat(485)} ${KEY}`),
        claudeCall(root, 'mcp__a__b', { deep: [{ key: KEY }] }),
        claudeCall(root, 'Write', { file_path: '/a', content: 'sk-private' }),
      ),
    );
    expect(report.fired.all).toEqual([
      'echo [redacted]',
      `echo ${'x'.repeat(485)} [redacted…`,
      '{"deep":[{"key":"[redacted]"}]}',
      '/a',
    ]);
  });

  test('of a long script start at the command that matters', async () => {
    const script = `${'echo filler\n'.repeat(100)}npm publish --tag next`;
    const { fired } = await replayed(PUBLISH, (root) => jsonl(claudeBash(root, script)));
    expect(fired).toEqual({ publish: ['…npm publish --tag next'] });
  });

  test('are listed up to a limit, and counted beyond it', async () => {
    const calls = (root) => Array.from({ length: 1003 }, (_, n) => claudeBash(root, `npm publish p${n}`)[0]);
    const { rules } = await replayed(PUBLISH, (root) => jsonl(calls(root)));
    expect(rules).toMatchObject([{ count: 1003, omitted: 3, calls: { length: 1000 } }]);
  });
});

describe('reading', () => {
  test('rows that cannot be read are counted and skipped', async () => {
    const report = await replayed(PUBLISH, (root) => [
      jsonl(
        '{"type":"assis',
        { type: 'novelty', sessionId: 's' },
        { type: 'assistant', message: { content: 7 } },
        '[]',
        claudeCall(root, 'Bash', { cmd: 'ls' }),
        claudeBash(root, 'npm publish'),
      ),
      `${jsonl(codexStart(root), codexItem({ type: 'CommandExecution' }), codexBash(root, 'ls'))}{"type":`,
      'plain text\n',
      '',
    ]);
    expect(report).toMatchObject({ transcripts: 2, calls: 2, fired: { publish: ['npm publish'] } });
    expect(report.skipped.places.map(({ line }) => line)).toEqual([1, 3, 4, 5, 2, 4]);
    expect(report.skipped).toMatchObject({ rows: 6, files: [{ transcript: report.here.path('../past/2.jsonl') }] });
  });

  test('a row past the size limit is skipped', async () => {
    const report = await replayed(PUBLISH, (root) =>
      jsonl(claudeBash(root, 'x'.repeat(65 * 2 ** 20)), claudeBash(root, 'npm publish')),
    );
    expect(report).toMatchObject({ calls: 1, skipped: { rows: 1 }, verdicts: { deny: 1 } });
  });

  test('a byte order mark, CRLF, blank lines and any language change nothing', async () => {
    const command = `npm publish ${'é\u2028😀'.repeat(20_000)}`;
    const report = await replayed(
      'whole: deny Bash when script ~ /^npm publish (?:é\\u2028😀){20000}$/ reason "No."',
      (root) => `\uFEFF${jsonl(claudeBash(root, command)).replaceAll('\n', '\r\n\r\n')}`.trimEnd(),
    );
    expect(report).toMatchObject({ calls: 1, verdicts: { deny: 1 }, skipped: { rows: 0 } });
  });

  test('a call counts once, however many rows and files repeat it', async () => {
    const report = await replayed(PUBLISH, (root) => {
      const resumed = jsonl(claudeBash(root, 'npm publish'));
      const [call, output] = codexCall(
        'c',
        'exec_command',
        { cmd: 'ls' },
        'Process running with session ID 1\nOutput:\n',
      );
      const item = codexBash(root, 'ls -rewritten', '', { id: 'c' });
      const sameId = codexCall('c', 'shell', { command: ['npm', 'publish'] }, 'Exit code: 0\nOutput:\n');
      return [resumed, resumed, jsonl(codexStart(root), call, output, item, sameId)];
    });
    expect(report).toMatchObject({ calls: 3, verdicts: { deny: 2, pass: 1 } });
  });

  test('a call past a limit is denied, as the guard would deny it', async () => {
    const report = await replayed(PUBLISH, (root) => jsonl(claudeBash(root, 'echo {1..999}{1..999}')));
    expect(report).toMatchObject({ verdicts: { deny: 1 }, fired: { hookrules: ['echo {1..999}{1..999}'] } });
  });
});
