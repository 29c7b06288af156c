import type { Example } from '../compiler/check/examples.ts';
import { listed } from '../compiler/suggest.ts';
import { failuresOf, runExamples } from '../examples/examples.ts';
import { findWeaknesses } from '../examples/sidesteps.ts';
import { compileRules, reportErrors, ruleAt, titlesOf } from './compiled.ts';
import { counted, type ExitCode, oneLine, placeOfDiagnostic, print, printDiagnostics, printJson } from './output.ts';

const placeOf = ({ unit, node }: Example): string => placeOfDiagnostic({ source: unit.source, span: node.span });

/** The first form shows the weakness; the JSON report has them all. */
const MOST_SHOWN = 3;

export async function test(paths: string[], { json }: { json?: boolean }): Promise<ExitCode> {
  const compiled = compileRules(paths);
  if (reportErrors(compiled, json)) return 1;
  const { compilation } = compiled;
  const results = await runExamples(compilation);
  const { tried, found } = await findWeaknesses(compilation, results);
  const covered = new Set(results.flatMap(({ rules }) => rules));
  const untested = compilation.rules.filter(({ rule, unit }) => !unit.packaged && !covered.has(rule.name));
  const failures = failuresOf(results);
  const ok = failures.length === 0 && found.length === 0;

  if (json) {
    printJson({
      ok,
      examples: results.map(({ example, host, rules, failure }) => ({
        place: placeOf(example),
        host,
        ok: !failure,
        rules,
        failure,
      })),
      variants: tried,
      weaknesses: found.map(({ example, ...weakness }) => ({ ...weakness, place: placeOf(example) })),
      untested: untested.map(({ rule, place }) => ({ rule: rule.name, place })),
    });
    return ok ? 0 : 1;
  }
  printDiagnostics(failures);
  for (const example of new Set(found.map((it) => it.example))) {
    for (const kind of ['sidestep', 'false alarm'] as const) {
      const own = found.filter((it) => it.example === example && it.kind === kind);
      if (own.length === 0) continue;
      const verdict = kind === 'sidestep' ? 'is easy to sidestep' : 'stops text that is only quoted';
      print(`${listed(own.flatMap(({ rules }) => rules))} ${verdict} (from the example at ${placeOf(example)}):`);
      print(
        ...own.slice(0, MOST_SHOWN).map(({ command }) => `  ${oneLine(command)}`),
        ...(own.length > MOST_SHOWN ? [`  and ${own.length - MOST_SHOWN} more`] : []),
      );
    }
  }
  if (found.length > 0)
    print('`runs`, `has` and `command ~ "…"` see through spelling and quoting; `script` and regexes do not.', '');
  if (untested.length > 0)
    print('Rules without an example:', ...untested.map(({ rule, place }) => `  ${ruleAt(rule.name, place)}`), '');
  const passed = compilation.examples.length - failures.length;
  print(
    `${counted(passed, 'example')} passed and ${failures.length} failed on ${titlesOf(compilation.options.hosts)}. ${counted(tried, 'variant')} tried, ${found.length} misjudged.`,
  );
  return ok ? 0 : 1;
}
