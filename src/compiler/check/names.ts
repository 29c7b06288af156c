import type * as ast from '../ast.ts';
import { statementsOf, type Unit } from '../files.ts';
import { didYouMean } from '../suggest.ts';
import { TooLarge } from './context.ts';

export interface Definition {
  node: ast.Let;
  unit: Unit;
}

const MOST_DEPTH = 100;

/** The `$names` of a compilation: each file's own, and those that any file exports. */
export class Names {
  private readonly own = new Map<Unit, Map<string, Definition>>();
  private readonly exported = new Map<string, Definition>();
  private readonly broken: Set<string>;
  private readonly used = new Set<ast.Let>();
  private readonly open: ast.Let[] = [];

  constructor(private readonly units: Unit[]) {
    this.broken = new Set(units.flatMap(({ file }) => file.brokenNames));
    for (const unit of units) {
      const own = new Map<string, Definition>();
      this.own.set(unit, own);
      for (const node of statementsOf(unit, 'let')) {
        const { text, span } = node.name;
        const earlier = own.get(text) ?? (node.exported ? this.exported.get(text) : undefined);
        if (earlier) {
          const where = earlier.unit === unit ? 'this file' : `\`${earlier.unit.source.name}\``;
          unit.report.error(
            'duplicate-name',
            span,
            `\`$${text}\` is already defined in ${where}`,
            'Rename one of them.',
          );
        }
        own.set(text, { node, unit });
        if (node.exported) this.exported.set(text, { node, unit });
      }
    }
  }

  find(name: string, from: Unit): Definition | undefined {
    return this.own.get(from)?.get(name) ?? this.exported.get(name);
  }

  visibleFrom(unit: Unit): string[] {
    return [...new Set([...(this.own.get(unit)?.keys() ?? []), ...this.exported.keys()])];
  }

  /** Hands what a name stands for to `use`, or reports why it cannot. */
  follow<T>({ name, span }: ast.Reference, from: Unit, use: (definition: Definition) => T): T | undefined {
    const definition = this.find(name, from);
    if (!definition) {
      if (this.broken.has(`$${name}`)) return undefined;
      const owner = this.units.find((unit) => this.own.get(unit)?.has(name));
      const help = owner
        ? `It is private to \`${owner.source.name}\`. Write \`export let\` there.`
        : didYouMean(
            `$${name}`,
            this.visibleFrom(from).map((it) => `$${it}`),
          );
      return from.report.error(
        'unknown-name',
        span,
        `\`$${name}\` is not defined`,
        help ?? `Define it: \`let $${name} = …\`.`,
      );
    }
    this.used.add(definition.node);
    if (this.open.includes(definition.node))
      return from.report.error('circular-name', span, `\`$${name}\` is defined by itself`);
    if (this.open.length >= MOST_DEPTH) throw new TooLarge(`This has names inside names more than ${MOST_DEPTH} deep`);
    this.open.push(definition.node);
    try {
      return use(definition);
    } finally {
      this.open.pop();
    }
  }

  isUsed(node: ast.Let): boolean {
    return this.used.has(node);
  }
}
