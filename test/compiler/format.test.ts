import { expect, test, vi } from 'vitest';
import * as printer from '../../src/compiler/format/printer.ts';
import { format } from '../../src/compiler/format.ts';

const formatText = (text) => format({ name: 'main.rules', text });
const words = (count, word = 'member') => Array.from({ length: count }, (_, index) => `"${word}-${index}"`);
const LONG = `"${'long '.repeat(9)}text"`;

test.each([
  [
    'spacing',
    'a :deny   Bash|Read\n\twhen(not  path~[ "a" ,/b/i, ])\n reason"c"  ',
    'a: deny Bash, Read when (not path ~ ["a", /b/i]) reason "c"\n',
  ],
  [
    'blank lines',
    '\n\n# a  \n\n\n\nallow Read\nallow Bash\n \n\n  # b\nuse "c"\n\n\n',
    '# a\n\nallow Read\nallow Bash\n\n# b\nuse "c"\n',
  ],
  ['an empty file', ' \n\n', ''],
  ['a clause that is turned off', 'allow Read   # a\n      # when piped\n# b', 'allow Read # a\n  # when piped\n# b\n'],
  ['CRLF and a byte order mark', '\uFEFFallow  Read\r\nlet $a = `b\nc`', '\uFEFFallow Read\r\nlet $a = `b\r\nc`\r\n'],
  ['lone CR', 'allow  Read\rallow Bash', 'allow Read\rallow Bash\r'],
  ['a block', 'deny Bash reason """\na\n\n b"""', 'deny Bash\n  reason """\n    a\n\n     b\n  """\n'],
])('%s', (_, written, text) => expect(formatText(written)).toEqual({ text }));

test.each(['a', '规'])('a statement of exactly 120 columns of %s stays on one line', (letter) => {
  const filler = letter.repeat(letter === 'a' ? 100 : 50);
  expect(formatText(`deny Bash reason "${filler}."`).text).toBe(`deny Bash reason "${filler}."\n`);
  expect(formatText(`deny Bash reason "${filler}.."`).text).toBe(`deny Bash\n  reason "${filler}.."\n`);
});

test('long statements', () => {
  const written = [
    `clauses: deny Bash when runs "a" and has "b" unless has ${LONG} reason ${LONG} log "c"`,
    `chain: deny Bash when runs ${LONG} and (has ${LONG} or has ${LONG} or piped) and not (piped or stdin) reason "a"`,
    `filled: deny Read when path is [${words(20)}] reason "a"`,
    `list-first: deny Bash when runs [${words(12)}] and piped reason "a"`,
    `let $one-per-line = [${LONG}, ${LONG}, "a", "b", "c"]`,
    `let $chain = runs ${LONG} or runs ${LONG} or piped`,
    `disable ${words(14).join().replaceAll('"', '')} reason "a"`,
    `expect deny Bash "a" given cwd = ${LONG}, mode = ${LONG}, piped gives "b" by c`,
  ];
  expect(`\n${formatText(written.join('\n\n')).text}`).toMatchSnapshot();
});

test('comments inside statements', () => {
  const written = [
    'deny Bash # head\n  # above\n  when piped # first\n  and stdin reason "a" # last',
    'let $annotated = ["a", "b" # on b\n  , "c" # on c\n]',
    'let $sections = [ # opening\n # one\n "a",\n "b",\n # two\n "c", "d"\n # closing\n]',
    'let $odd = path # why\n is "a"',
  ];
  expect(`\n${formatText(written.join('\n\n')).text}`).toMatchSnapshot();
});

test.each([
  ['deny  when', 'expected'],
  ['#  caf\uFFFD', 'not-utf8'],
])('refuses %j', (text, code) => expect(formatText(text)).toMatchObject({ diagnostics: [{ code }] }));

test('refuses its own output when that means something else', () => {
  vi.spyOn(printer, 'print').mockReturnValueOnce('allow Bash');
  expect(formatText('deny Bash')).toMatchObject({ diagnostics: [{ code: 'format-changes-meaning' }] });
});
