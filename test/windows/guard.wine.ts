import { beforeAll, describe, expect, test } from 'vitest';
import { after, patch } from '../support/calls.ts';
import { bash, guarded } from '../support/project.ts';
import { isReady, windowsProject } from './wine.ts';

const RULES = `use "std/recommended"
prod: deny Read, Write when path is "config/prod.*" reason "{{path}} is {{path.relative}}."
after Write when path is "*.ts" run \`echo {{path}}\`
before Bash when runs "hostname" log "audit.jsonl"`;

const FILES = { 'config/prod.json': '{}', '.env': 'KEY=1', 'build/a.js': '', 'a.ts': '', '../home/.ssh/id_rsa': '' };

const read = (file_path) => ({ tool_name: 'Read', tool_input: { file_path } });
const write = (file_path) => ({ tool_name: 'Write', tool_input: { file_path, content: '' } });
const powershell = (command) => ({ tool_name: 'PowerShell', tool_input: { command } });

const projects = {};
beforeAll(async () => {
  const built = await guarded(RULES);
  for (const where of isReady ? ['drive', 'share'] : []) {
    projects[where] = windowsProject(FILES, where);
    projects[where].copyFrom(built);
  }
});

/** The rule that stopped a call, in which `ROOT` stands for the project without its drive. */
function ruleFor(where, host, call) {
  const { root, fire } = projects[where];
  const inner = root.replace(/^C:/, '');
  const text = JSON.stringify(call).replace(/ROOT|SLASHED/g, (it) =>
    inner.replaceAll('\\', it === 'ROOT' ? '\\\\' : '/'),
  );
  const { verdict, reason, stderr } = fire(host, JSON.parse(text));
  return verdict === 'pass' ? stderr || undefined : (/\[([\w/-]+)\]/.exec(reason)?.[1] ?? reason);
}

describe('on a drive', () => {
  test.each([
    ['claude', read('C:ROOT\\config\\prod.json'), 'prod'],
    ['claude', read('c:SLASHED/Config/PROD.json'), 'prod'],
    ['claude', read('\\\\?\\C:ROOT\\config\\prod.json'), 'prod'],
    ['claude', read('C:config\\prod.json'), 'prod'],
    ['claude', read('C:ROOT\\.env::$DATA'), 'secrets/env-files'],
    ['claude', read('C:ROOT\\a.ts'), undefined],
    ['claude', bash('cat "/cSLASHED/config/prod.json"'), 'prod'],
    ['claude', bash('rm -rf "/cSLASHED/build"'), undefined],
    ['claude', bash('find . -name "*env" -exec cat {} +'), 'secrets/env-files'],
    ['claude', bash('find . -name "*.json" -delete'), 'prod'],
    ['claude', powershell('gc .\\config\\p*'), 'prod'],
    ['claude', powershell('gc $env:USERPROFILE\\.ssh\\id_rsa'), 'secrets/private-keys'],
    ['claude', powershell('rm -r -fo build, $env:TEMP\\a'), undefined],
    ['codex', patch('*** Add File: .codex\\hooks.json', '+{}'), 'self/hooks'],
    ['codex', bash('cat config\\prod.json'), 'prod'],
    ['codex', bash('cmd /c rd /s /q C:\\Users'), 'fs/delete-outside-project'],
    ['codex', bash('Get-ChildItem .\\build\\; npm test'), undefined],
  ])('%s answers %j by %s', (host, call, rule) => {
    expect(ruleFor('drive', host, call)).toBe(rule);
  });

  test('a reason spells a path as Windows can read it', () => {
    const { root, fire } = projects.drive;
    const { reason } = fire('claude', read(`${root}\\config\\prod.json`));
    expect(reason.split(' [')[0]).toBe(`${root.replaceAll('\\', '/')}/config/prod.json is config/prod.json.`);
  });

  test('the audit log is written', () => {
    projects.drive.fire('claude', powershell('hostname'));
    expect(JSON.parse(projects.drive.read('audit.jsonl'))).toMatchObject({ tool: 'PowerShell' });
  });

  test("without Git for Windows, a rule's command says what is missing", () => {
    const { root, fire } = projects.drive;
    expect(fire('claude', after('claude', write(`${root}\\a.ts`))).answer.systemMessage).toContain('Git for Windows');
  });
});

test.each([
  ['claude', read('ROOT\\config\\prod.json'), 'prod'],
  ['claude', write('ROOT\\.claude\\settings.json'), 'self/hooks'],
  ['claude', write('ROOT\\a.ts'), undefined],
  ['codex', bash('type .\\config\\p*'), 'prod'],
  ['codex', bash('rm -r -fo build'), undefined],
])('on a share, %s answers %j by %s', (host, call, rule) => {
  expect(ruleFor('share', host, call)).toBe(rule);
});
