import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { completionsAt } from '../../src/lsp/completion.ts';
import { meaningAt } from '../../src/lsp/meaning.ts';
import { Workspace } from '../../src/lsp/workspace.ts';
import { project } from '../support/project.ts';

const TEXT = `let $b = ["main", “odd”, /a[/]/i] # note
x/y: deny Write | "T" when (git.branch is not $b or flag "-m" ~ 'q') && lines > 1\r
  reason """
    On {{ git.branch }} {{flag "-m"}}
  """ run \`a {{path}}
b\` within 3
except x/y, z when exists "a" reason "r"
use "./a" as ask
option hosts = ["claude"]
expect deny Write "a" given input.a[0] = true by x/y
`;

test('at every point of a file being typed, each edit is on one line and holds the cursor', () => {
  const uri = pathToFileURL(project({ 'rules/main.rules': '' }).path('rules/main.rules')).href;
  for (let offset = 0; offset <= TEXT.length; offset++) {
    for (const text of [TEXT.slice(0, offset), TEXT]) {
      const document = TextDocument.create(uri, 'hookrules', 1, text);
      const view = new Workspace([document]).view(uri);
      const { span = { start: offset, end: offset } } = meaningAt(view, offset) ?? {};
      expect(span.start <= offset && offset <= span.end).toBe(true);
      const [first] = completionsAt(view, offset);
      if (!first || text[offset - 1] === '\r') continue;
      const { start, end } = first.textEdit.range;
      expect(start.line).toBe(end.line);
      expect(document.offsetAt(start) <= offset && offset <= document.offsetAt(end)).toBe(true);
    }
  }
});

test('no other command loads the protocol library', () => {
  const here = project({
    'rules/main.rules': 'deny Bash when runs "npm publish" reason "No."\n',
    'watch.cjs': `process.on('exit', () => console.error(Object.keys(require.cache).some((it) => it.includes('vscode-'))));`,
  });
  const loadsIt = (...args) => here.cli(args, { env: { NODE_OPTIONS: '--require ./watch.cjs' }, input: '' }).stderr;
  expect([loadsIt('check'), loadsIt('lsp', '--stdio')]).toEqual(['false\n', 'true\n']);
});
