import fc from 'fast-check';
import { expect, test } from 'vitest';
import { KEYWORDS } from '../../grammar/tokens.ts';
import { hasErrors } from '../../src/compiler/diagnostic.ts';
import { parse } from '../../src/compiler/parse.ts';
import { render } from '../../src/compiler/render.ts';
import { seeded } from './seed.ts';

const SETTINGS = seeded(500);

const SAMPLES = [
  'a: deny Bash, Read when not (runs "b" or flag "-m" is not unknown) unless $c reason "d {{path}}" log "e"',
  'before * when lines >= 3 replace "a" with "b" set input.a[0] = [1, /c/i, true,] run `d` within 5',
  'expect deny Bash "a" given exists "b" = false, piped gives """\n  c\n""" by d',
  'export let $a = fails `b`\nuse "c" as ask\noption d = "e"',
  'except a, b when piped reason "c"\ndisable d reason "e"',
];

const fragment = fc.oneof(
  fc.constantFrom(...KEYWORDS),
  fc.constantFrom(...'()[]{}"`/\\#$:,|=~!<>*.-\'“”\n\r\t\u00A0\uFEFF\u200B'),
  fc.constantFrom(
    '"""',
    '{{',
    '}}',
    '\n  ',
    '\n\n',
    '&&',
    '//',
    '/*',
    'Bash',
    'path',
    '"a"',
    '$a',
    '1',
    'WHEN',
    'reson',
  ),
  fc.string({ unit: 'binary', maxLength: 3 }),
);

const soup = fc
  .array(fc.tuple(fragment, fc.constantFrom('', ' ', ' ')), { maxLength: 30 })
  .map((pairs) => pairs.flat().join(''));

const edits = fc.array(fc.tuple(fc.nat(), fc.nat(8), fc.oneof(fragment, fc.constant(''))), {
  minLength: 1,
  maxLength: 3,
});

const mutated = (separator) =>
  fc.tuple(fc.constantFrom(...SAMPLES), edits).map(([sample, changes]) => {
    const pieces = sample.split(separator);
    for (const [at, length, insertion] of changes) pieces.splice(at % (pieces.length + 1), length % 3, insertion);
    return pieces.join(separator);
  });

test.each([
  ['random fragments', soup],
  ['rules with characters changed', mutated('')],
  ['rules with words changed', mutated(' ')],
])('%s give statements or messages that render', (_, texts) => {
  const property = fc.property(texts, (text) => {
    const { file, diagnostics } = parse({ name: 'fuzz.rules', text });
    for (const diagnostic of diagnostics) {
      const { start, end } = diagnostic.span;
      expect(start >= 0 && start <= end && end <= text.length).toBe(true);
      expect(render(diagnostic, { colour: false }).replace(/[\n\t]/g, '')).not.toMatch(/[\p{Cc}\p{Cf}]|undefined/u);
    }
    if (hasErrors(diagnostics)) return;
    // Nothing is dropped in silence: only comments and space lie outside the statements.
    const outside = file.statements.reduceRight(
      (rest, { span }) => rest.slice(0, span.start) + rest.slice(span.end),
      text,
    );
    expect(outside.replace(/#[^\r\n]*/g, '').trim()).toBe('');
  });
  fc.assert(property, SETTINGS);
});
