import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isUnknown } from '../../src/runtime/values/unknown.ts';
import { itemsIn } from '../support/judging.ts';
import { project } from '../support/project.ts';
import { seeded } from './seed.ts';

// Real bash is the judge. It runs nothing but `show`, which prints its arguments, and `echo` and `printf`.

const here = project({ 'a.txt': '', 'b.txt': '', 'ab c.md': '', '.hidden': '', 'dir/a.ts': '', 'dir/B.ts': '' });

const SETUP = `one=a; two='a  b'; pad=' x '; star='*.txt'; empty=; path=dir/sub/file.tar.gz; list=(x 'y z' ''); unset none; set -- p 'q r'`;
const PARAMETERS = [
  ...['$one', '${two}', '${pad}', '${star}', '${empty}', '${none}', '${1}', '${2}', '$@', '$*', '$#', '${HOME}'],
  ...[
    '${list[@]}',
    '${list[*]}',
    '${list[1]}',
    '${#list[@]}',
    '${#two}',
    '${none:-d e}',
    '${empty-d}',
    '${one:+"f g"}',
  ],
  ...['${none:-$two}', '${path#*/}', '${path##*/}', '${path%.*}', '${path%%.*}', '${path/i/I}', '${path//i/}'],
  ...['${path:4}', '${path:4:3}', '${one^^}', '${none:-~}', '$(echo h  i)', "$(printf '%s\\n' j k)", '`echo l`'],
];
const BARE = [
  ...[
    'a',
    'b',
    'dir',
    '/',
    '.',
    '.txt',
    '-',
    '=',
    ':',
    ',',
    '~',
    '*',
    '?',
    '[ab]',
    '[!a]',
    '[a-c]',
    '\\*',
    '\\ ',
    '\\\\',
  ],
  ...['{a,b}', '{,x}', '{1..3}', '{a..c}', '{03..1}', '{a}', '{a,{b,c}}', '{"a b",$one}', '{', '}'],
  ...["''", '""', "'$one *'", "$'\\t\\x41\\''", '"\\$\\a\\""'],
];
const inQuotes = fc.array(fc.constantFrom(...PARAMETERS, ' ', '*', '~', '{a,b}', "'"), { minLength: 1, maxLength: 3 });
const piece = fc.oneof(
  { weight: 3, arbitrary: fc.constantFrom(...BARE) },
  fc.constantFrom(...PARAMETERS),
  inQuotes.map((parts) => `"${parts.join('')}"`),
);
const word = fc
  .array(piece, { minLength: 1, maxLength: 4 })
  .map((pieces) => pieces.join(''))
  // Globs stay inside the project, `~name` asks the machine for its users, and we read `**/` as zsh does.
  .filter(
    (it) => !/^[^\w]*(\/|~|HOME|\.\.)/.test(it.replace(/^~(\/\w|$)/, 'a')) && !it.includes('**') && !it.includes('=~'),
  );

function inBash(words) {
  const show = `show() { for word; do printf '%s\\037' "$word"; done; printf '\\036'; }`;
  const input = [show, SETUP, ...words.map((it) => `show ${it}`)].join('\n');
  const { stdout } = spawnSync('bash', ['--norc'], {
    cwd: here.root,
    env: { ...here.env, LC_ALL: 'C' },
    input,
    encoding: 'utf8',
  });
  return stdout.split('\x1e').map((line) => line.split('\x1f').slice(0, -1));
}

test('words expand as they do in bash', async () => {
  const words = fc.sample(word, seeded(1500));
  const real = inBash(words);
  expect(real).toHaveLength(words.length + 1);
  const wrong = [];
  let known = 0;
  for (const [index, written] of words.entries()) {
    const show = (await itemsIn(here, `${SETUP}\nshow ${written}`)).findLast(({ program }) => program === 'show');
    const ours = show.words.slice(1).map(({ text }) => text);
    if (ours.some(isUnknown)) continue;
    known++;
    if (JSON.stringify(ours) !== JSON.stringify(real[index])) wrong.push({ written, ours, bash: real[index] });
  }
  expect(
    wrong
      .sort((a, b) => a.written.length - b.written.length)
      .slice(0, 20)
      .map((it) => JSON.stringify(it)),
  ).toEqual([]);
  expect(known / words.length).toBeGreaterThan(0.9);
});
