import type { KnownField } from '../../model/subjects.ts';
import type { Span } from '../diagnostic.ts';
import type { Unit } from '../files.ts';
import type { Names } from './names.ts';

/** What a rule is about, and so what it may ask. */
export interface Topic {
  /** For each subject as written, the fields that it has. */
  fields: Map<string, Set<KnownField>>;
  /** The keys that `event.*` can start with, if the subjects are all events. */
  eventKeys?: Set<string>;
}

/** Names that use names can double a rule's size with each line. */
const MOST_PARTS = 20_000;

export class TooLarge extends Error {}

/** The state of lowering one rule. `unit` is the file whose text is being read, which a `$name` changes. */
export class Context {
  constructor(
    readonly names: Names,
    readonly unit: Unit,
    readonly topic: Topic = { fields: new Map() },
    /** Shared by all views of the rule. */
    readonly seen: { parts: number; command: boolean } = { parts: 0, command: false },
  ) {}

  in(unit: Unit): Context {
    return new Context(this.names, unit, this.topic, this.seen);
  }

  count(): void {
    if (++this.seen.parts > MOST_PARTS)
      throw new TooLarge(`With its names written out, this has more than ${MOST_PARTS} parts`);
  }

  error(code: string, { span }: { span: Span }, message: string, help?: string): undefined {
    return this.unit.report.error(code, span, message, help);
  }

  warning(code: string, { span }: { span: Span }, message: string, help?: string): undefined {
    return this.unit.report.warning(code, span, message, help);
  }
}
