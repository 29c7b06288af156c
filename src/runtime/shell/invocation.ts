import type { CommandItem, Reach, Remote, ShellWord, Site, Truth } from '../../model/item.ts';
import { nameOf } from '../paths.ts';
import { programNamed, unversioned } from '../programs/index.ts';
import type { Program, Role } from '../programs/program.ts';
import { both, either, onText, some } from '../truth.ts';
import { HOLE, isUnknown, leadingUnknowns, originsOf, untagged } from '../unknown.ts';
import { hasFlags, hasOperand, mayHideFlags, sameFlag, startsWithOperands, valueOfFlag } from './argument-match.ts';
import { type Arguments, readArguments } from './arguments.ts';
import { ActingText } from './mentions.ts';
import { statementsOf } from './sql.ts';

/** Words that are judged as a command of their own. */
const HANDED_ON: Role[] = ['command', 'script', 'exec'];

/** One simple command, and what can be asked of it. */
export class Invocation implements CommandItem {
  readonly kind = 'command';
  cwd: string;
  remote?: Remote;
  env?: Site['env'];
  repository?: string;
  readonly program: string;
  readonly args: Arguments;
  readonly code: string[] = [];
  readonly codeFrom: string[] = [];
  /** SQL that its inline program hands to a database. */
  readonly queries: string[] = [];
  derived = false;
  /** The command that this one wraps. */
  inner?: Invocation;
  /** Its input is run as shell text or handed to another command, and judged there. */
  handsOnInput = false;
  private readonly known: Program;
  private asWritten?: Arguments;
  private acting?: (string | undefined)[];
  private searchable?: ActingText;

  constructor(
    site: Site,
    readonly words: ShellWord[],
    readonly stdin: string | undefined,
    readonly piped: boolean,
  ) {
    this.cwd = site.cwd;
    this.remote = site.remote;
    this.env = site.env;
    const [first = HOLE, ...rest] = words.map(({ text }) => text);
    const name = nameOf(untagged(first));
    this.program = name.endsWith('.exe') ? name.slice(0, -'.exe'.length) : name;
    this.known = programNamed(this.program) ?? {};
    this.args = readArguments(rest, this.known);
    if (isUnknown(name)) this.codeFrom.push(...originsOf(leadingUnknowns(first)));
  }

  addCode(code: string): void {
    this.code.push(untagged(code));
    // Output that is only spliced into a statement, as in `print("$VERSION")`, is a value and not the program.
    this.codeFrom.push(...originsOf(leadingUnknowns(code)));
  }

  sql(): string[] {
    return (this.args.program.language === 'sql' ? this.code : this.queries).flatMap(statementsOf);
  }

  spellings(): string {
    let text = `<${this.program} ${this.stdin === undefined ? '' : (this.actingInput() ?? '')}`;
    for (const word of this.words) text += ` ${word.text} ${word.written ?? ''}`;
    for (const { key } of this.args.operands) text += ` ${key ?? ''}`;
    return text;
  }

  /** The arguments as expanded, and for restrictions also as written, so that a rule can name `*` or `~`. */
  private readings(reach: Reach): Arguments[] {
    if (reach === 'narrow') return [this.args];
    if (!this.asWritten) {
      const rest = this.words.slice(1);
      const written = rest.flatMap(({ text, written }) => (written === '' ? [] : [written ?? text]));
      this.asWritten = rest.some((word) => word.written !== undefined) ? readArguments(written, this.known) : this.args;
    }
    return this.asWritten === this.args ? [this.args] : [this.args, this.asWritten];
  }

  private isProgram(wanted: string, reach: Reach): Truth {
    if (wanted === this.program) return true;
    if (isUnknown(this.program)) return undefined;
    const name = nameOf(wanted);
    // On macOS and Windows `RM` starts `rm`.
    const plain = this.program.toLowerCase();
    return name === this.program || (reach === 'broad' && (name === plain || name === unversioned(plain)));
  }

  runs(pattern: string[], reach: Reach): Truth {
    const named = this.isProgram(pattern[0] as string, reach);
    if (!named || pattern.length === 1) return named;
    // Most patterns name another subcommand, and reading them would be most of a call's work.
    const [subcommand] = this.args.operands;
    const second = pattern[1] as string;
    if (subcommand?.key && !second.startsWith('-') && !subcommand.key.split('|').includes(second)) return false;
    const wanted = readArguments(pattern.slice(1), this.known);
    const direct = some(this.readings(reach), (args) =>
      both(startsWithOperands(args, wanted, reach), () => hasFlags(args, wanted.flags, reach)),
    );
    const wrapped = wanted.operands.find(({ role }) => role === 'command');
    if (direct || !wrapped || !this.inner) return direct;
    const own = { ...wanted, operands: wanted.operands.filter(({ at }) => at < wrapped.at) };
    return both(this.inner.runs(pattern.slice(wrapped.at + 1), reach), () =>
      both(startsWithOperands(this.args, own, reach), () => hasFlags(this.args, own.flags, reach)),
    );
  }

  /** A flag as this subcommand reads it. */
  private flagsIn(word: string): Arguments['flags'] {
    const subcommands = this.args.operands.flatMap(({ key, text }) => (key ? [text] : []));
    return readArguments([...subcommands, word], this.known).flags;
  }

  has(pattern: string, reach: Reach): Truth {
    const flags = pattern.startsWith('-') ? this.flagsIn(pattern) : [];
    return some(this.readings(reach), (args) =>
      either(flags.length > 0 && hasFlags(args, flags, reach), () => hasOperand(args, pattern, reach)),
    );
  }

  flag(name: string): (string | true)[] {
    const [wanted] = this.flagsIn(name);
    const found = this.args.flags.filter((flag) => wanted && sameFlag(flag, wanted));
    if (found.length === 0) return mayHideFlags(this.args) ? [HOLE] : [];
    return found
      .map((flag) => valueOfFlag(flag, this.args))
      .map((value) => (value === undefined ? true : untagged(value)));
  }

  /** The words, with `undefined` for each that is known data or is judged as a command of its own. */
  private actingWords(): (string | undefined)[] {
    if (this.acting) return this.acting;
    const { flags, operands, program } = this.args;
    const words: (string | undefined)[] = [this.program, ...this.words.slice(1).map(({ text }) => untagged(text))];
    const isIdle = (role: Role | undefined): boolean =>
      role === 'data' ||
      role === 'filter' ||
      (role === 'code' && (program.language === 'awk' || program.language === 'shell')) ||
      (role === 'args' && this.inner !== undefined) ||
      (role === 'text' && program.sameAs !== undefined) ||
      (role === 'args' && program.does === 'parallel') ||
      (role !== undefined && HANDED_ON.includes(role));
    for (const { role, at } of operands) if (isIdle(role)) words[at + 1] = undefined;
    for (const { role, at, end, spelled } of flags) {
      if (!isIdle(role)) continue;
      words.fill(undefined, at + 2, end + 1);
      if (end === at + 1) words[at + 1] = spelled;
    }
    this.acting = words;
    return words;
  }

  private actingInput(): string | undefined {
    return this.handsOnInput || this.args.program.stdin === 'data' || this.stdin === undefined
      ? undefined
      : untagged(this.stdin);
  }

  private isPartlyUnknown(): boolean {
    return [...this.actingWords(), this.actingInput()].some((text) => text !== undefined && isUnknown(text));
  }

  mentions(pattern: string[], reach: Reach): Truth {
    return either(this.runs(pattern, reach), () => {
      // The mark keeps the words on both sides of left-out data apart.
      this.searchable ??= new ActingText(
        [...this.actingWords(), undefined, this.actingInput()].map((it) => it ?? '\0').join(' '),
      );
      return this.searchable.mentions(pattern) || (this.isPartlyUnknown() ? undefined : false);
    });
  }

  private ownText(): string {
    return this.actingWords()
      .filter((word) => word !== undefined)
      .join(' ');
  }

  private wholeText(): string {
    return this.inner ? `${this.ownText()} ${this.inner.wholeText()}` : this.ownText();
  }

  matches(regex: RegExp, reach: Reach): Truth {
    // A match that lies wholly in a wrapped command is that command's own, with its own excuses.
    const start = this.wholeText().search(regex);
    const pieces = [...this.actingWords().slice(1), this.actingInput()];
    const hit =
      (start >= 0 && start < this.ownText().length) || pieces.some((it) => it !== undefined && regex.test(it));
    return onText(this.isPartlyUnknown() ? HOLE : '', hit, reach);
  }

  find(pattern: string[]): ShellWord[] | undefined {
    const acting = this.actingWords();
    const spells = (at: number, wanted: string): boolean => {
      if (acting[at] === undefined) return false;
      if (acting[at] === wanted || this.words[at]?.text === wanted) return true;
      if (this.args.operands.some((it) => it.at === at - 1 && it.key?.split('|').includes(wanted))) return true;
      const [flag, ...others] = this.args.flags.filter((it) => it.at === at - 1);
      const [sought, ...more] = flag && wanted.startsWith('-') ? this.flagsIn(wanted) : [];
      return !!flag && !!sought && others.length + more.length === 0 && flag.name === sought.name && !flag.role;
    };
    const start = acting.findIndex((_, at) => pattern.every((wanted, index) => spells(at + index, wanted)));
    return start < 0 ? undefined : this.words.slice(start, start + pattern.length);
  }
}
