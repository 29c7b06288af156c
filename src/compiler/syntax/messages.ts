import type { IToken, TokenType } from 'chevrotain';
import {
  ACTIONS,
  ALL_KEYWORDS,
  Command,
  Comparison,
  FailureMode,
  fixed,
  Junction,
  KEYWORDS,
  Label,
  Mark,
  Name,
  Numeral,
  Outcome,
  Probe,
  Reference,
  Regex,
  Separator,
  Softening,
  Test,
  Text,
  Trait,
  Truth,
  Verb,
  Word,
} from '../../../grammar/tokens.ts';
import { knownField } from '../../model/subjects.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { didYouMean } from '../suggest.ts';
import { codePointOf } from './characters.ts';
import { isA, isSpelt, quote, required, spanOf } from './tree.ts';

/** Where the parser stopped, and what it could have taken there, inside which productions. */
export interface Impasse {
  tokens: IToken[];
  index: number;
  expected: { type: TokenType; within: string[] }[];
}

type Explanation = Pick<Diagnostic, 'code' | 'span' | 'message' | 'help'>;

const FORMS: Record<string, string> = {
  rule: 'A rule reads `deny Bash when … unless … reason "…"`, or `after Write when … say "…"`.',
  use: 'An import reads `use "std/git"`, and may end with `as ask` or `as warn`.',
  let: 'A name is declared as `let $protected = ["main"]`.',
  except: 'An exception reads `except git/force-push when … reason "…"`.',
  disable: 'A rule is dropped with `disable git/force-push reason "…"`.',
  soften: 'A rule is softened with `soften git/force-push as ask reason "…"`.',
  program:
    'A program is taught as `program "kc" like "kubectl"` or `program "with-vault" wraps`, or by its `options "…"` and `operands "…"`.',
  slash: 'A command reads `slash "todo" notify "…"`.',
  expect: 'An example reads `expect deny Bash "rm -rf /" given … gives "…" by rule-name`.',
  option: 'An option reads `option hosts = ["claude"]`.',
};

const STARTS =
  'A statement starts with `deny`, `ask`, `defer`, `allow`, `warn`, `before`, `after`, `on`, `slash`, `use`, `let`, `program`, `except`, `disable`, `soften`, `expect` or `option`.';

const formOf = ([first, second]: IToken[]): string | undefined =>
  FORMS[isSpelt(first, 'export') ? (isSpelt(second, 'program') ? 'program' : 'let') : (first?.tokenType.LABEL ?? '')] ??
  FORMS.rule;

const isLiteral = (token: IToken | undefined): boolean =>
  [Text, Regex, Command, Numeral, Truth].some((type) => isA(token, type));

function describe(token: IToken): string {
  if (isA(token, Command)) return 'a command';
  if (isA(token, Mark) && token.image > '~') return `${quote(token.image)} (${codePointOf(token.image)})`;
  return quote(token.image);
}

function openBracket({ tokens, index }: Impasse): IToken | undefined {
  const open: IToken[] = [];
  for (const token of tokens.slice(0, index)) {
    if (isSpelt(token, '(', '[')) open.push(token);
    else if (isSpelt(token, ')', ']')) open.pop();
  }
  return open.at(-1);
}

const expects = ({ expected }: Impasse, type: TokenType, production?: string): boolean =>
  expected.some((next) => next.type === type && (!production || next.within.at(-1) === production));

/** What must come next and how to write it, when the statement cannot stop here. */
function missingPart(impasse: Impasse): [what: string, help?: string] | undefined {
  const { tokens, index } = impasse;
  const [previous, found] = [tokens[index - 1], tokens[index]];
  const can = (type: TokenType, production?: string) => expects(impasse, type, production);
  const bare = isA(found, Word) ? `Text goes in double quotes: ${quote(`"${found?.image}"`)}.` : undefined;
  if (can(Verb))
    return ['`deny`, `ask`, `defer`, `allow`, `warn`, `before`, `after` or `on`', 'Only a rule can have a name.'];
  if (can(Outcome)) return ['an outcome', 'That is a verdict such as `deny`, an action such as `say`, or `pass`.'];
  if (can(Word, 'subject'))
    return ['a subject', 'Name a tool or an event, such as `Bash`, `Write` or `Stop`, or `*` for every tool.'];
  if (can(FailureMode)) return ['`pass` or `deny`'];
  if (can(fixed('scripts'))) return ['`scripts`'];
  if (can(fixed('background'))) return ['`background`'];
  if (can(Name, 'acknowledge')) return ['the name of a warning', 'For example `acknowledge unknown-content`.'];
  if (can(Name, 'argument')) return ['the name of an argument', 'For example `with command = "{{input.command}}"`.'];
  if (can(Text, 'header')) return ['a name in double quotes', 'For example `header "X-Team" = "web"`.'];
  if (can(Text, 'rule')) return ['a name in double quotes', FORMS.slash];
  if (can(Numeral, 'frequency') || can(Numeral, 'limit')) return ['a number', `For example \`${previous?.image} 5\`.`];
  if (isSpelt(previous, 'per') && can(Word, 'field')) return ['a field or a text', 'For example `once per path`.'];
  if (isSpelt(previous, 'until') && can(Regex)) return ['a date', 'For example `until "2027-03-01"`.'];
  if (can(Trait) && !can(fixed('acknowledge'))) return ['`like`, `wraps`, `options` or `operands`', FORMS.program];
  if (can(Test) && can(Regex)) return ['a value or a condition'];
  if (can(Test)) return ['a condition', 'For example `runs "git push"`, `path is ".env"` or `command ~ "rm -rf"`.'];
  if (can(Regex) && !can(fixed('='))) {
    return [
      'a value',
      bare ??
        'A value is `"text"`, a `/regex/`, a number, `true`, `false`, a `[list]`, a `$name` or a command in backticks.',
    ];
  }
  if (can(Word, 'field') && !can(Probe) && !isSpelt(previous, 'set'))
    return ['a field', 'For example `with command, git.branch`.'];
  if (can(Word, 'field'))
    return [isSpelt(previous, 'set') ? 'a field such as `input.timeout`' : 'a field, `exists`, `fails` or `succeeds`'];
  if (can(Word)) return ['the name of an option'];
  if (can(Name)) return ['the name of a rule', isA(found, Text) ? "A rule's name takes no quotes." : undefined];
  if (can(Softening)) return ['`ask` or `warn`'];
  if (can(Reference, 'let'))
    return ['a name that starts with `$`', isA(found, Word) ? `Write ${quote(`$${found?.image}`)}.` : undefined];
  if (isSpelt(previous, 'within') && can(Numeral)) return ['a number of seconds', 'For example `within 300`.'];
  if (can(Text, 'field')) return ['a flag in double quotes', 'For example `flag "-m"`.'];
  if (can(Text, 'use') || can(Text, 'gives')) return ['text in double quotes', bare];
  if (['let', 'setting', 'effect', 'header', 'argument'].some((production) => can(fixed('='), production)))
    return ['`=`'];
  if (can(fixed('let'))) return ['`let`', 'Only a `let` or a `program` can be exported.'];
  if (can(fixed('with')) && !can(fixed('reason'))) return ['`with`', 'A rewrite reads `replace "npm" with "pnpm"`.'];
  return undefined;
}

/** Something is missing from an `except`, `disable` or `soften`, all of whose clauses are needed. */
function missingClause(impasse: Impasse): [what: string] | undefined {
  if (!isSpelt(impasse.tokens[0], 'except', 'disable', 'soften')) return undefined;
  const keyword = (['when', 'as', 'reason'] as const).find((clause) => expects(impasse, fixed(clause)));
  return keyword && [`\`${keyword}\``];
}

function explainStart({ tokens }: Impasse): Explanation {
  const first = required(tokens[0]);
  let help = STARTS;
  if (isA(first, Word) && isA(tokens[1], Verb))
    help = `To name a rule, put a colon after the name: ${quote(`${first.image}:`)}.`;
  else if (isA(first, Reference)) help = `To declare a name, write ${quote(`let ${first.image} = …`)}.`;
  else if (['rules_version', 'service', 'prefix_rule'].includes(first.image)) {
    help = 'This looks like a Firebase or Codex `.rules` file. Those are other languages.';
  } else if (isSpelt(first, 'when', 'unless', 'reason', 'and', 'or')) {
    help = 'To continue a statement, indent this line and leave no blank line above it.';
  }
  return {
    code: 'unknown-statement',
    span: spanOf(first),
    message: `A statement cannot start with ${describe(first)}`,
    help,
  };
}

function explainBrackets(impasse: Impasse): Explanation | undefined {
  const { tokens, index } = impasse;
  const [previous, found] = [required(tokens[index - 1]), tokens[index]];
  const open = openBracket(impasse);
  if (!open) {
    if (!found || !isSpelt(found, ')', ']')) return undefined;
    return {
      code: 'unmatched-bracket',
      span: spanOf(found),
      message: `This ${quote(found.image)} closes nothing`,
      help: 'Remove it, or add its other half.',
    };
  }
  const closing = open.image === '(' ? ')' : ']';
  if (!expects(impasse, fixed(closing))) return undefined;
  const startsValue = isLiteral(found) || isA(found, Reference) || isSpelt(found, '[');
  if (found && closing === ']' && startsValue) {
    return {
      code: 'missing-comma',
      span: spanOf(found),
      message: 'A comma is missing before this member of the list',
      help: `Add \`,\` after ${isA(previous, Command) ? 'the command' : quote(previous.image)}.`,
    };
  }
  const ended =
    !found ||
    isSpelt(found, ')', ']') ||
    (isSpelt(found, ...KEYWORDS) && !isA(found, Test) && !isSpelt(found, 'not', 'is'));
  if (!ended) return undefined;
  const help = `Add \`${closing}\` ${found ? `before ${quote(found.image)}` : 'at its end'}.`;
  return { code: 'unclosed-bracket', span: spanOf(open), message: `This ${quote(open.image)} is never closed`, help };
}

/** A token where the statement could have ended, or gone on in several ways. */
function explainExtra(impasse: Impasse, found: IToken): Omit<Explanation, 'span'> {
  const { tokens, index } = impasse;
  const previous = required(tokens[index - 1]);
  const before = (...spellings: string[]) => tokens.slice(0, index).find((token) => isSpelt(token, ...spellings));
  const can = (type: TokenType) => expects(impasse, type);
  const isRule = isA(tokens[0], Verb) || isA(tokens[0], Label) || isSpelt(tokens[0], 'required', 'slash');
  const late = (earlier: IToken, help: string) => ({
    code: 'clause-order',
    message: `${quote(found.image)} must come before ${quote(earlier.image)}`,
    help,
  });

  if (isSpelt(found, 'when') && before('when')) {
    return {
      code: 'repeated-clause',
      message: 'This statement already has a `when`',
      help: 'Join the two conditions with `and` or `or`.',
    };
  }
  const tail = before('reason', 'once', 'every', 'limit', 'failure', 'acknowledge', ...ACTIONS);
  const earlier = isSpelt(found, 'when') ? (before('unless') ?? tail) : isSpelt(found, 'unless') ? tail : undefined;
  if (isRule && earlier)
    return late(earlier, 'The order is `when`, then each `unless`, then `reason` and the actions.');
  const ending = isSpelt(found, 'given') && !before('given') && before('gives', 'by');
  if (ending) return late(ending, 'The order is `given`, then `gives` and `by`.');

  const unexpected = (help: string | undefined) => ({
    code: 'unexpected',
    message: `Did not expect ${describe(found)} here`,
    help,
  });
  if (found.image === '!~') return unexpected('Put `not` before the field, as in `not path ~ "test"`.');
  if (found.image === ';') return unexpected('A statement ends with its line. Remove the `;`.');
  if (isSpelt(found, ':')) return unexpected('A colon only follows the name of a rule, as in `no-force: deny Bash …`.');
  if (isSpelt(found, 'until'))
    return unexpected('`until` goes right before the `reason` of an `except` or a `disable`.');
  if (isSpelt(found, 'required'))
    return unexpected('`required` goes before the verb, as in `no-force: required deny Bash …`.');
  if (isSpelt(found, 'including')) return unexpected('`including scripts` goes right after the subjects.');
  if (isSpelt(found, 'background')) return unexpected('Write `in background`, right after the command.');
  if (isSpelt(previous, 'once') && (isA(found, Text) || (isA(found, Word) && knownField(found.image))))
    return unexpected('For once for each value, write `once per path`.');
  if (isSpelt(found, 'within')) return unexpected('`within` goes right after a command in backticks.');
  if (isA(previous, Reference) && (isA(found, Comparison) || isSpelt(found, 'is'))) {
    return unexpected('A comparison starts with a field, as in `git.branch is $protected`.');
  }
  if (can(Comparison) && (isLiteral(found) || isA(found, Reference) || isSpelt(found, '['))) {
    const help = 'Put `is`, `~` or `==` between them, or `reason` if this is the message.';
    return {
      code: 'missing-comparison',
      message: `Nothing says how to compare ${quote(previous.image)} with this value`,
      help,
    };
  }
  if (can(Comparison) && isSpelt(found, 'not')) return unexpected('Write `is not`, or put `not` before the field.');
  if (isA(previous, Text) && !isSpelt(found, ',') && spanOf(previous).end === found.startOffset)
    return unexpected('For a quote inside text, write `\\"`.');
  if (isA(found, Verb) || isSpelt(found, 'use', 'let', 'expect'))
    return unexpected('Each statement starts on a line of its own.');
  const nextKeywords = ALL_KEYWORDS.filter((keyword) => can(fixed(keyword)));
  const suggestion = isA(found, Word) ? didYouMean(found.image, nextKeywords) : undefined;
  if (suggestion) return unexpected(suggestion);
  const startsCondition =
    isA(found, Test) ||
    isSpelt(found, 'not', '(') ||
    (isA(found, Word) && (isA(tokens[index + 1], Comparison) || isSpelt(tokens[index + 1], 'is')));
  if (startsCondition && can(fixed('when'))) return unexpected('Put `when` before the condition.');
  if (startsCondition && can(Junction)) return unexpected('Join conditions with `and` or `or`.');
  if (isA(found, Word) && can(Separator) && /^[A-Z]/.test(found.image))
    return unexpected('Put a comma between subjects.');
  if (isRule && isA(found, Text) && can(fixed('when')))
    return unexpected('Put `when runs` before a command to match, or `reason` before a message.');
  if (isRule && isA(found, Text) && !before('reason'))
    return unexpected('If this is the message, put `reason` before it.');
  if (isSpelt(found, ',') && can(Junction))
    return unexpected('Several values go in a list, as in `["a", "b"]`. Conditions are joined with `and` or `or`.');
  return unexpected(formOf(tokens));
}

export function explain(impasse: Impasse): Explanation {
  const { tokens, index } = impasse;
  if (index === 0) return explainStart(impasse);
  const [previous, found] = [required(tokens[index - 1]), tokens[index]];
  // Any keyword can name a rule, so the parser takes the `when` of `except when …` for a name.
  if (index === 2 && isSpelt(tokens[0], 'except', 'disable', 'soften') && isSpelt(previous, 'when', 'reason', 'as')) {
    const message = `Expected the name of a rule before ${quote(previous.image)}`;
    return { code: 'expected', span: spanOf(previous), message, help: formOf(tokens) };
  }
  const brackets = explainBrackets(impasse);
  if (brackets) return brackets;
  const missing = missingPart(impasse) ?? (found && !isSpelt(found, ...KEYWORDS) ? undefined : missingClause(impasse));
  if (found && !missing) return { span: spanOf(found), ...explainExtra(impasse, found) };
  const [what, help = formOf(tokens)] = missing ?? ['more'];
  const instead = found ? `found ${describe(found)}` : 'the statement ends there';
  const message = `Expected ${what} after ${describe(previous)}, but ${instead}`;
  return { code: 'expected', span: spanOf(found ?? previous), message, help };
}
