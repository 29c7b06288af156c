import { hosts } from '../hosts/index.ts';
import { carriedBy, type Note, notesOn } from '../hosts/support.ts';
import type { HostName, Pattern, Policy } from '../model/policy.ts';
import type * as ast from './ast.ts';
import { type Amendment, checkAmendment, RuleNames } from './check/amendments.ts';
import { checkUnused } from './check/conditions.ts';
import { Context, TooLarge } from './check/context.ts';
import { checkExample, type Example } from './check/examples.ts';
import { lintGivenCommands, lintRules, lintText } from './check/lints.ts';
import { Names } from './check/names.ts';
import { checkOption, type Options, withDefaults } from './check/options.ts';
import { type CheckedRule, checkRule } from './check/rules.ts';
import { type Diagnostic, hasErrors } from './diagnostic.ts';
import {
  closureOf,
  denialsOf,
  type Loaded,
  type Loader,
  loadUnits,
  rootsAmong,
  statementsOf,
  type Unit,
} from './files.ts';

export interface Compilation {
  /** By file, then by position. With an error among them, the rest is only as much as could be understood. */
  diagnostics: Diagnostic[];
  options: Options;
  /** Imports first, with exceptions applied and disabled rules left out. */
  rules: CheckedRule[];
  /** Each with the rules that it is about. The examples of packages are their authors' to run. */
  examples: { example: Example; policy: Policy }[];
  units: Unit[];
  names: Names;
}

export interface Environment {
  load: Loader;
  /** Whether a regex can backtrack exponentially. */
  backtracks(pattern: Pattern): boolean;
}

/** The rules of these files and their imports, as their `use`, `except` and `disable` lines leave them. */
function link(roots: Unit[], rules: CheckedRule[], amendments: Amendment[]): CheckedRule[] {
  const denials = denialsOf(roots);
  const amended = new Map<CheckedRule, Amendment[]>();
  for (const amendment of amendments.filter(({ unit }) => denials.has(unit))) {
    amended.set(amendment.target, [...(amended.get(amendment.target) ?? []), amendment]);
  }
  return rules.flatMap((checked) => {
    const [denial, changes = []] = [denials.get(checked.unit), amended.get(checked)];
    if (!denial || changes.some(({ unless }) => !unless)) return [];
    const rule = { ...checked.rule };
    // Nobody can be asked about an event, so there the denial stays.
    if (rule.verb === 'deny' && !(denial === 'ask' && rule.events)) rule.verb = denial;
    if (changes.length > 0) rule.unless = [...(rule.unless ?? []), ...changes.flatMap(({ unless }) => unless ?? [])];
    return { ...checked, rule, texts: [...checked.texts, ...changes.map(({ text }) => text)] };
  });
}

function each<Kind extends ast.Statement['kind'], T>(
  units: Unit[],
  kind: Kind,
  check: (node: ast.Statement & { kind: Kind }, unit: Unit) => T | T[] | undefined,
): T[] {
  return units.flatMap((unit) =>
    statementsOf(unit, kind).flatMap((node) => {
      try {
        return check(node, unit) ?? [];
      } catch (error) {
        if (!(error instanceof TooLarge)) throw error;
        return unit.report.error('too-large', node.span, error.message, 'Use fewer names inside names.') ?? [];
      }
    }),
  );
}

/** A name that several rules use is checked for each, and would repeat its faults. */
function tidied(diagnostics: Diagnostic[], units: Unit[]): Diagnostic[] {
  const order = new Map(units.map(({ source }, index) => [source, index]));
  const fileOf = ({ source }: Diagnostic): number => order.get(source) ?? 0;
  // Users cannot mend a package, so it gets no warnings.
  const heard = diagnostics.filter((it) => it.severity === 'error' || !units[fileOf(it)]?.packaged);
  const distinct = new Map(heard.map((it) => [`${fileOf(it)} ${it.span.start} ${it.message}`, it]));
  return [...distinct.values()].sort((a, b) => fileOf(a) - fileOf(b) || a.span.start - b.span.start);
}

export function compile(entries: Loaded[], { load, backtracks }: Environment): Compilation {
  const diagnostics: Diagnostic[] = [];
  const roots = rootsAmong(loadUnits(entries, load, diagnostics));
  const units = closureOf(roots);
  const own = units.filter(({ packaged }) => !packaged);
  const names = new Names(units);

  const written = each(units, 'rule', (node, unit) => checkRule(node, unit, names));
  const ruleNames = new RuleNames(written, units);
  const amendments = (['except', 'disable'] as const).flatMap((kind) =>
    each(units, kind, (node, unit) => checkAmendment(node, unit, names, ruleNames)),
  );
  const chosen: Partial<Options> = {};
  each(units, 'option', (node, unit) => checkOption(node, unit, names, chosen));
  const rules = link(roots, written, amendments);
  const examples = own.flatMap((unit) => {
    const found = each([unit], 'expect', (node) => checkExample(node, unit, names, ruleNames));
    // An imported file's examples describe that file, whatever its importer has softened or added.
    const about = roots.includes(unit) || found.length === 0 ? rules : link([unit], written, amendments);
    const policy: Policy = { failure: 'deny', rules: about.map(({ rule }) => rule) };
    return found.map((example) => ({ example, policy }));
  });

  each(own, 'let', (node, unit) => (names.isUsed(node) ? [] : checkUnused(node, new Context(names, unit))));

  // After an error, the rules are not what was meant, and warnings about them would mislead.
  if (!hasErrors(diagnostics)) {
    lintRules(rules);
    lintGivenCommands(
      examples.map(({ example }) => example),
      rules.concat(written),
    );
    for (const unit of own) lintText(unit, backtracks);
    each(own, 'let', (node, { report }) => {
      const { text, span } = node.name;
      if (node.exported || names.isUsed(node)) return;
      report.warning('unused-name', span, `\`$${text}\` is never used`, 'Remove it, or use it in a rule.');
    });
  }
  return { diagnostics: tidied(diagnostics, units), options: withDefaults(chosen), rules, examples, units, names };
}

/** The rules that a host's script carries. */
export const rulesFor = (rules: CheckedRule[], host: HostName): CheckedRule[] =>
  rules.flatMap((checked) => {
    const rule = carriedBy(hosts[host], checked.rule);
    return rule ? { ...checked, rule } : [];
  });

export const policyFor = ({ options, rules }: Pick<Compilation, 'options' | 'rules'>, host: HostName): Policy => ({
  failure: options.failure,
  rules: rulesFor(rules, host).map(({ rule }) => rule),
});

export interface HostNote extends Note {
  host: HostName;
  rule: string;
  place: string;
}

/** Where a host does not enforce a rule as it is written. */
export const hostNotes = ({ options, rules }: Compilation): HostNote[] =>
  options.hosts.flatMap((host) =>
    rules.flatMap(({ rule, place }) =>
      notesOn(hosts[host], rule).map((note) => ({ host, rule: rule.name, place, ...note })),
    ),
  );
