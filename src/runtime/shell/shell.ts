import type { Function as FunctionNode } from 'unbash';
import type { Item, Remote, Site } from '../../model/item.ts';
import { Budget, within } from '../limits.ts';
import { nameOf } from '../paths.ts';
import type { Places } from '../places.ts';
import { HOLE } from '../unknown.ts';
import { type Binding, type Choices, Variables } from './variables.ts';

export interface DefinedFunction {
  body: FunctionNode['body'];
  source: string;
  state: 'unused' | 'running' | 'used';
}

/** What one call's analysis has found and remembered so far. */
export class Findings {
  readonly items: Item[] = [];
  readonly documents: string[] = [];
  plain = true;
  readonly budget = new Budget();
  /** What the call itself has written, by place and path. */
  readonly contents = new Map<string, string>();
  /** Where the call's own links and moved files came from. */
  readonly origins = new Map<string, string>();
  /** The `>(…)` commands, by the path that feeds them. */
  readonly sinks = new Map<string, (input: string) => void>();
  readonly functions = new Map<string, DefinedFunction>();
  /** Also those that a later definition replaced. */
  readonly definitions: DefinedFunction[] = [];
  readonly aliases = new Map<string, string>();
  /** What `git config` has set, as `name=value`. */
  readonly gitSettings: string[] = [];
  private depth = 0;
  private serial = 0;

  constructor(readonly places: Places) {}

  add(item: Item): void {
    this.budget.spend('items', 1);
    this.items.push(item);
  }

  define(name: string, definition: DefinedFunction): void {
    this.functions.set(name, definition);
    this.definitions.push(definition);
  }

  nested<T>(body: () => T): T {
    within('nesting', ++this.depth);
    try {
      return body();
    } finally {
      this.depth--;
    }
  }

  /** A number not used before, for the names that a shell makes up. */
  fresh(): number {
    return ++this.serial;
  }
}

/** Thrown on reading a variable that may hold several values. The command is then analysed once for each. */
export class Fork {
  constructor(
    readonly name: string,
    readonly choices: Choices,
  ) {}
}

/** Kept among the variables, under a name that no script can spell, so that branches treat it alike. */
const CWD = '.';

/** One shell process, as far as it can be known without running it. */
export class Shell {
  variables = new Variables();
  /** The script has ended on this branch, so its variables matter no more. */
  exited = false;
  stdin: string | undefined;
  piped = false;
  remote: Remote | undefined;
  /** The folders that this container shares with the machine. */
  mounts: { here: string; there: string }[] = [];
  level = 0;
  /** The text that the nodes being walked were parsed from. */
  source = '';

  constructor(
    readonly findings: Findings,
    cwd: string,
  ) {
    this.cwd = cwd;
  }

  subshell(): Shell {
    return Object.assign(Object.create(Shell.prototype), this);
  }

  /** Another shell program, which sees only exported variables. */
  child(): Shell {
    const child = this.subshell();
    child.level++;
    return child;
  }

  elsewhere(remote: Remote): Shell {
    const there = this.child();
    there.variables = new Variables();
    there.remote = remote;
    there.mounts = [];
    there.cwd = remote === 'ssh' ? this.findings.places.facts.world.home : HOLE;
    return there;
  }

  private binding(name: string): Binding | undefined {
    const choices = this.variables.get(name);
    if (choices.length > 1) throw new Fork(name, choices);
    const [binding] = choices;
    return binding?.level === undefined || binding.level === this.level ? binding : undefined;
  }

  /** The hook's environment is not the tool's, so only what both must share is taken from it. */
  private inherited(name: string): string {
    const { facts } = this.findings.places;
    if (name === 'PWD') return this.cwd;
    if (name === 'IFS') return ' \t\n';
    if (name === 'SHELL') return `${HOLE}/bash`;
    if (name === 'HOME') return facts.world.home;
    if (this.remote) return HOLE;
    if (name === 'USER') return facts.env(name) ?? nameOf(facts.world.home);
    return (name === 'TMPDIR' && facts.env(name)) || HOLE;
  }

  /** Whether the script has given this variable a value, or unset it. */
  knows(name: string): boolean {
    return this.binding(name) !== undefined || this.inherited(name) !== HOLE;
  }

  words(name: string): string[] {
    return this.binding(name)?.words ?? [this.inherited(name)];
  }

  value(name: string): string {
    return this.words(name)[0] ?? '';
  }

  /** A binding that stays exported if the variable was. */
  bind(name: string, words: string[], exported = false): Binding {
    const wasExported = this.variables
      .get(name)
      .some((old) => (old ? old.level === undefined : this.findings.places.facts.env(name) !== undefined));
    return { words, level: exported || wasExported ? undefined : this.level };
  }

  set(name: string, words: string[], exported = false): void {
    this.variables = this.variables.with(name, [this.bind(name, words, exported)]);
  }

  get cwd(): string {
    return this.value(CWD);
  }

  set cwd(path: string) {
    this.variables = this.variables.with(CWD, [{ words: [path] }]);
  }

  site(): Site {
    const { variables, remote, cwd } = this;
    const env = (name: string): string | undefined => {
      const [binding, ...others] = variables.get(name);
      if (others.length > 0) return HOLE;
      return binding && binding.level === undefined ? (binding.words[0] ?? '') : undefined;
    };
    return { cwd, remote, env };
  }

  /** Goes on from whichever of these branches did not exit. */
  join(branches: Shell[]): void {
    const alive = branches.filter(({ exited }) => !exited);
    this.exited = alive.length === 0;
    this.variables = (this.exited ? branches : alive).map(({ variables }) => variables).reduce((a, b) => a.or(b));
  }
}
