import { ExpressionParser, type Production } from './expressions.ts';
import { fixed, Name, Numeral, SimpleAction, Text, Word } from './tokens.ts';

/** The grammar of what a rule does. */
export abstract class ActionParser extends ExpressionParser {
  protected readonly effect: Production = this.RULE('effect', () => {
    this.OR([
      {
        ALT: () => {
          this.CONSUME(SimpleAction);
          this.SUBRULE(this.value);
          this.OPTION(() => this.SUBRULE(this.background));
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
          this.OR1([{ ALT: () => this.SUBRULE4(this.value) }, { ALT: () => this.CONSUME(fixed('secrets')) }]);
          this.OPTION1(() => {
            this.CONSUME1(fixed('with'));
            this.SUBRULE5(this.value, { LABEL: 'mask' });
          });
        },
      },
      {
        ALT: () => {
          this.CONSUME(fixed('log'));
          this.SUBRULE6(this.value);
          this.OPTION2(() => {
            this.CONSUME2(fixed('with'));
            this.AT_LEAST_ONE_SEP({ SEP: fixed(','), DEF: () => this.SUBRULE1(this.field) });
          });
        },
      },
      { ALT: () => this.CONSUME(fixed('save')) },
      {
        ALT: () => {
          this.CONSUME(fixed('hook'));
          this.OR2([{ ALT: () => this.SUBRULE7(this.value) }, { ALT: () => this.CONSUME(Word) }]);
          this.MANY(() =>
            this.OR3([
              { ALT: () => this.SUBRULE(this.header) },
              { ALT: () => this.SUBRULE(this.argument) },
              { ALT: () => this.SUBRULE(this.within) },
              { ALT: () => this.SUBRULE1(this.background) },
            ]),
          );
        },
      },
      {
        ALT: () => {
          this.CONSUME(fixed('review'));
          this.OPTION3(() => this.CONSUME(fixed('agent')));
          this.SUBRULE8(this.value);
          this.OPTION4(() => this.SUBRULE1(this.within));
        },
      },
      {
        ALT: () => {
          this.CONSUME(fixed('offer'));
          this.SUBRULE9(this.value);
          this.OPTION5(() => {
            this.CONSUME(fixed('as'));
            this.subrule(10, this.value);
          });
        },
      },
    ]);
  });

  private readonly header: Production = this.RULE('header', () => {
    this.CONSUME(fixed('header'));
    this.CONSUME(Text);
    this.CONSUME(fixed('='));
    this.SUBRULE(this.value);
  });

  private readonly argument: Production = this.RULE('argument', () => {
    this.CONSUME(fixed('with'));
    this.CONSUME(Name);
    this.CONSUME(fixed('='));
    this.SUBRULE(this.value);
  });

  private readonly within: Production = this.RULE('within', () => {
    this.CONSUME(fixed('within'));
    this.CONSUME(Numeral);
  });

  private readonly background: Production = this.RULE('background', () => {
    this.CONSUME(fixed('in'));
    this.CONSUME(fixed('background'));
  });
}
