/** The compiled form of the rules: plain data, written into the script as it stands. */
export interface Policy {
  /** What a broken guard does to a tool call. */
  failure: 'deny' | 'pass';
  rules: Rule[];
}

export const HOSTS = ['claude', 'codex'] as const;
export type HostName = (typeof HOSTS)[number];

/** These load Claude Code's settings, and so start its guard. Nothing is built for them. */
export const GUEST_HOSTS = ['copilot', 'cursor'] as const;
/** A host that a guard can find itself in. */
export type RunningHost = HostName | (typeof GUEST_HOSTS)[number];

export type Verdict = 'deny' | 'ask' | 'defer' | 'allow';
export type Decision = Verdict | 'warn';
export type Verb = Decision | 'before' | 'after' | 'on';
export type Act = 'Bash' | 'Read' | 'Write' | 'Edit' | 'Delete' | 'Fetch';

export interface Rule {
  /** Its own name, or `file:line`. */
  name: string;
  verb: Verb;
  acts?: Act[];
  /** Tool names, where `*` is a wildcard. */
  tools?: string[];
  events?: string[];
  when?: Condition;
  unless?: Condition[];
  reason?: Template;
  actions?: Action[];
}

export type Scalar = string | number | boolean;

/** A field's name as written; `flag "-m"` is `flag -m`. */
export type FieldName = string;
export type Template = (string | { field: FieldName })[];

export interface Command {
  command: Template;
  seconds: number;
}

export interface Pattern {
  source: string;
  flags: string;
}

/** In a test, one member of `any` has to match. */
export type Test =
  | { op: 'runs' | 'mentions'; any: string[][] }
  | { op: 'has'; any: string[] }
  /** `glob` has no braces left. In `segments`, `*` stops at `/`. A `path` starts with `./`, `~/`, `/` or `**`. */
  | { op: 'contains' | 'glob' | 'segments' | 'path'; field: FieldName; any: string[] }
  | { op: 'regex'; field: FieldName; any: Pattern[] }
  | { op: '==' | '<' | '<=' | '>' | '>='; field: FieldName; any: Scalar[] }
  | { op: 'present' | 'unknown'; field: FieldName }
  | { op: 'exists'; path: Template }
  | ({ op: 'fails' | 'succeeds' } & Command);

export type Condition = Test | { op: 'and' | 'or'; of: Condition[] } | { op: 'not'; of: Condition };

export type Setting = Exclude<Scalar, string> | { text: Template } | Setting[];

export type Action =
  | { do: 'say' | 'notify'; text: Template }
  | ({ do: 'say' | 'notify' | 'run' } & Command)
  | { do: 'replace'; words: string[]; with: Template[] }
  | { do: 'set'; field: FieldName; value: Setting }
  | { do: 'redact'; any: Pattern[]; mask: string }
  | { do: 'log'; file: string };

export const isDecision = (verb: Verb): verb is Decision => verb !== 'before' && verb !== 'after' && verb !== 'on';

/** A warning is no verdict. It stands where a call on which no rule has an opinion does. */
export const STRICTEST_FIRST: Decision[] = ['deny', 'ask', 'defer', 'warn', 'allow'];

export const strictness = (verdict: Verdict | undefined): number => -STRICTEST_FIRST.indexOf(verdict ?? 'warn');

export const stricter = (a: Verdict | undefined, b: Verdict | undefined): Verdict | undefined =>
  strictness(a) >= strictness(b) ? a : b;
