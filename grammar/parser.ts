import { type CstNode, CstParser, type ParserMethod } from 'chevrotain';
import {
  Command,
  Comparison,
  fixed,
  Junction,
  Label,
  Name,
  Numeral,
  Outcome,
  Probe,
  Reference,
  Regex,
  Separator,
  SimpleAction,
  Softening,
  Test,
  Text,
  Truth,
  Verb,
  vocabulary,
  Word,
} from './tokens.ts';

type Production = ParserMethod<[], CstNode>;

/**
 * The grammar of one statement. Layout splits a file into statements first, so a mistake never spreads to the next.
 * One token of lookahead decides everything, so an error always points at the first token that cannot fit.
 */
export class StatementParser extends CstParser {
  constructor() {
    super(vocabulary, { maxLookahead: 1, nodeLocationTracking: 'full' });
    this.performSelfAnalysis();
  }

  readonly statement: Production = this.RULE('statement', () => {
    this.OR([
      { ALT: () => this.SUBRULE(this.rule) },
      { ALT: () => this.SUBRULE(this.use) },
      { ALT: () => this.SUBRULE(this.let) },
      { ALT: () => this.SUBRULE(this.except) },
      { ALT: () => this.SUBRULE(this.disable) },
      { ALT: () => this.SUBRULE(this.expect) },
      { ALT: () => this.SUBRULE(this.setting) },
    ]);
  });

  private readonly rule: Production = this.RULE('rule', () => {
    this.OPTION(() => {
      this.CONSUME(Label);
      this.CONSUME(fixed(':'));
    });
    this.CONSUME(Verb);
    this.AT_LEAST_ONE_SEP({ SEP: Separator, DEF: () => this.SUBRULE(this.subject) });
    this.OPTION1(() => this.SUBRULE(this.when));
    this.MANY(() => this.SUBRULE(this.unless));
    this.MANY1(() => this.OR([{ ALT: () => this.SUBRULE(this.reason) }, { ALT: () => this.SUBRULE(this.effect) }]));
  });

  private readonly use: Production = this.RULE('use', () => {
    this.CONSUME(fixed('use'));
    this.CONSUME(Text);
    this.OPTION(() => {
      this.CONSUME(fixed('as'));
      this.CONSUME(Softening);
    });
  });

  private readonly let: Production = this.RULE('let', () => {
    this.OPTION(() => this.CONSUME(fixed('export')));
    this.CONSUME(fixed('let'));
    this.CONSUME(Reference);
    this.CONSUME(fixed('='));
    // A leading `$name` reads as a condition, which may be that name alone.
    this.OR([
      { ALT: () => this.SUBRULE(this.condition), IGNORE_AMBIGUITIES: true },
      { ALT: () => this.SUBRULE(this.value) },
    ]);
  });

  private readonly except: Production = this.RULE('except', () => {
    this.CONSUME(fixed('except'));
    this.AT_LEAST_ONE_SEP({ SEP: fixed(','), DEF: () => this.CONSUME(Name) });
    this.SUBRULE(this.when);
    this.SUBRULE(this.reason);
  });

  private readonly disable: Production = this.RULE('disable', () => {
    this.CONSUME(fixed('disable'));
    this.AT_LEAST_ONE_SEP({ SEP: fixed(','), DEF: () => this.CONSUME(Name) });
    this.SUBRULE(this.reason);
  });

  private readonly expect: Production = this.RULE('expect', () => {
    this.CONSUME(fixed('expect'));
    this.CONSUME(Outcome);
    this.SUBRULE(this.subject);
    this.OPTION(() => this.OR([{ ALT: () => this.CONSUME(Text) }, { ALT: () => this.CONSUME(Reference) }]));
    this.OPTION1(() => this.SUBRULE(this.given));
    this.MANY(() => this.OR1([{ ALT: () => this.SUBRULE(this.gives) }, { ALT: () => this.SUBRULE(this.by) }]));
  });

  private readonly setting: Production = this.RULE('setting', () => {
    this.CONSUME(fixed('option'));
    this.CONSUME(Word);
    this.CONSUME(fixed('='));
    this.SUBRULE(this.value);
  });

  private readonly subject: Production = this.RULE('subject', () => {
    this.OR([{ ALT: () => this.CONSUME(Word) }, { ALT: () => this.CONSUME(Text) }]);
  });

  private readonly when: Production = this.RULE('when', () => {
    this.CONSUME(fixed('when'));
    this.SUBRULE(this.condition);
  });

  private readonly unless: Production = this.RULE('unless', () => {
    this.CONSUME(fixed('unless'));
    this.SUBRULE(this.condition);
  });

  private readonly reason: Production = this.RULE('reason', () => {
    this.CONSUME(fixed('reason'));
    this.SUBRULE(this.value);
  });

  private readonly effect: Production = this.RULE('effect', () => {
    this.OR([
      {
        ALT: () => {
          this.CONSUME(SimpleAction);
          this.SUBRULE(this.value);
        },
      },
      {
        ALT: () => {
          this.CONSUME(fixed('replace'));
          this.SUBRULE1(this.value);
          this.CONSUME(fixed('with'));
          this.SUBRULE2(this.value);
        },
      },
      {
        ALT: () => {
          this.CONSUME(fixed('set'));
          this.SUBRULE(this.field);
          this.CONSUME(fixed('='));
          this.SUBRULE3(this.value);
        },
      },
      {
        ALT: () => {
          this.CONSUME(fixed('redact'));
          this.SUBRULE4(this.value);
          this.OPTION(() => {
            this.CONSUME1(fixed('with'));
            this.SUBRULE5(this.value);
          });
        },
      },
    ]);
  });

  private readonly given: Production = this.RULE('given', () => {
    this.CONSUME(fixed('given'));
    this.AT_LEAST_ONE_SEP({ SEP: fixed(','), DEF: () => this.SUBRULE(this.fact) });
  });

  private readonly fact: Production = this.RULE('fact', () => {
    this.OR([
      { ALT: () => this.SUBRULE(this.field) },
      {
        ALT: () => {
          this.CONSUME(Probe);
          this.OPTION(() => this.SUBRULE(this.value, { LABEL: 'about' }));
        },
      },
    ]);
    this.OPTION1(() => {
      this.CONSUME(fixed('='));
      this.SUBRULE1(this.value);
    });
  });

  private readonly gives: Production = this.RULE('gives', () => {
    this.CONSUME(fixed('gives'));
    this.CONSUME(Text);
  });

  private readonly by: Production = this.RULE('by', () => {
    this.CONSUME(fixed('by'));
    this.CONSUME(Name);
  });

  /** `and` and `or` have no precedence: lowering refuses a chain that mixes them. */
  private readonly condition: Production = this.RULE('condition', () => {
    this.AT_LEAST_ONE_SEP({ SEP: Junction, DEF: () => this.SUBRULE(this.operand) });
  });

  private readonly operand: Production = this.RULE('operand', () => {
    this.OR([
      {
        ALT: () => {
          this.CONSUME(fixed('not'));
          this.SUBRULE(this.operand);
        },
      },
      {
        ALT: () => {
          this.CONSUME(fixed('('));
          this.SUBRULE(this.condition);
          this.CONSUME(fixed(')'));
        },
      },
      {
        ALT: () => {
          this.CONSUME(Test);
          this.SUBRULE(this.value);
        },
      },
      {
        ALT: () => {
          this.SUBRULE(this.field);
          this.OPTION(() => this.SUBRULE(this.comparison));
        },
      },
      { ALT: () => this.CONSUME(Reference) },
    ]);
  });

  private readonly comparison: Production = this.RULE('comparison', () => {
    this.OR([
      {
        ALT: () => {
          this.CONSUME(Comparison);
          this.SUBRULE(this.value);
        },
      },
      {
        ALT: () => {
          this.CONSUME(fixed('is'));
          this.OPTION(() => this.CONSUME(fixed('not')));
          this.OR1([{ ALT: () => this.CONSUME(fixed('unknown')) }, { ALT: () => this.SUBRULE1(this.value) }]);
        },
      },
    ]);
  });

  private readonly field: Production = this.RULE('field', () => {
    this.OR([
      { ALT: () => this.CONSUME(Word) },
      {
        ALT: () => {
          this.CONSUME(fixed('flag'));
          this.CONSUME(Text);
        },
      },
    ]);
  });

  private readonly value: Production = this.RULE('value', () => {
    this.OR([
      { ALT: () => this.CONSUME(Text) },
      { ALT: () => this.CONSUME(Regex) },
      { ALT: () => this.CONSUME(Numeral) },
      { ALT: () => this.CONSUME(Truth) },
      { ALT: () => this.CONSUME(Reference) },
      { ALT: () => this.SUBRULE(this.list) },
      {
        ALT: () => {
          this.CONSUME(Command);
          this.OPTION(() => {
            this.CONSUME(fixed('within'));
            this.CONSUME1(Numeral, { LABEL: 'seconds' });
          });
        },
      },
    ]);
  });

  private readonly list: Production = this.RULE('list', () => {
    this.CONSUME(fixed('['));
    // The gate stands in for a second token of lookahead, which a trailing comma would need.
    this.MANY({
      GATE: () => this.LA(0).tokenType === fixed('[') || this.LA(0).tokenType === fixed(','),
      DEF: () => {
        this.SUBRULE(this.value);
        this.OPTION(() => this.CONSUME(fixed(',')));
      },
    });
    this.CONSUME(fixed(']'));
  });
}
