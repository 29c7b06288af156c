import type { Act } from './policy.ts';

/** `path` is absolute and matched by path patterns; `raw` is any JSON value. */
export type FieldType = 'text' | 'path' | 'relative path' | 'number' | 'boolean' | 'raw';

export interface FieldInfo {
  type: FieldType;
  list?: true;
  /** Followed by a key of the user's choice: `env.NAME`. */
  keyed?: true;
  /** Every value that it can have. */
  values?: string[];
  about: string;
}

export const FIELDS = {
  command: { type: 'text', about: 'One simple command, with quotes and known variables worked out' },
  program: { type: 'text', about: 'The program, without its folder' },
  args: { type: 'text', list: true, about: 'The arguments after the program' },
  flag: { type: 'raw', about: 'The value of an option, in any known spelling: `flag "-m"`' },
  stdin: { type: 'text', about: 'What the command gets as input' },
  piped: { type: 'boolean', about: 'Whether its input comes from a pipe' },
  code: { type: 'text', about: "An interpreter's or database client's inline program" },
  'code.from': {
    type: 'text',
    list: true,
    about: 'Programs whose output it runs as code, or `https` for a script that it loads by URL',
  },
  sql: {
    type: 'text',
    list: true,
    about:
      "The statements given to an SQL client or an inline program's `execute`, without comments or string contents",
  },
  script: { type: 'text', about: 'The raw text of the whole call' },
  remote: { type: 'text', values: ['ssh', 'container'], about: '`ssh` or `container` when it happens elsewhere' },
  path: { type: 'path', about: 'The absolute path' },
  'path.name': { type: 'text', about: 'Its last part' },
  'path.stem': { type: 'text', about: 'Its last part without the extension' },
  'path.dir': { type: 'path', about: 'Its folder' },
  'path.relative': { type: 'relative path', about: 'The path from the project root' },
  'path.known': { type: 'path', about: 'The path up to its first unknown part: `/srv` for `/srv/$X`' },
  'path.temporary': { type: 'boolean', about: 'Whether it is inside `/tmp`, `/var/tmp` or `$TMPDIR`' },
  content: { type: 'text', about: 'The added text; in an event, the text of the file' },
  lines: { type: 'number', about: 'The number of lines in `content`' },
  change: {
    type: 'text',
    values: ['create', 'modify', 'delete', 'move'],
    about: '`create`, `modify`, `delete` or `move`',
  },
  recursive: { type: 'boolean', about: 'Whether it reaches into folders' },
  url: { type: 'text', about: 'The address' },
  domain: { type: 'text', about: 'Its host name, in lower case' },
  prompt: { type: 'text', about: 'What the person typed' },
  message: { type: 'text', about: "The agent's last message" },
  'hooks.off': { type: 'boolean', about: 'Whether the changed settings switch this guard off' },
  result: { type: 'text', about: 'The text that the call returned' },
  failed: { type: 'boolean', about: 'Whether the call failed' },
  output: { type: 'text', about: "What the rule's own command printed" },
  tool: { type: 'text', about: "The host's name for the tool" },
  host: { type: 'text', values: ['claude', 'codex'], about: '`claude` or `codex`' },
  mode: { type: 'text', about: 'The permission mode, such as `default` or `bypassPermissions`' },
  agent: { type: 'text', about: "The calling sub-agent's type; absent for the main agent" },
  cwd: { type: 'path', about: 'The working folder, after `cd`' },
  env: { type: 'text', keyed: true, about: 'An environment variable, as `env.NAME`; sees `NAME=x cmd`' },
  'git.branch': { type: 'text', about: 'The current branch; absent when detached or outside a repository' },
  'git.dirty': { type: 'boolean', about: 'Whether there are uncommitted changes' },
  'git.changed': { type: 'path', list: true, about: 'Staged, unstaged and untracked paths' },
  input: { type: 'raw', keyed: true, about: 'Raw tool arguments, as `input.a.b[0]`' },
  event: { type: 'raw', keyed: true, about: "The host's raw payload, as `event.a.b`" },
} satisfies Record<string, FieldInfo>;

export type KnownField = keyof typeof FIELDS;

export const COMMON_FIELDS: KnownField[] = [
  ...(['tool', 'host', 'mode', 'agent', 'cwd', 'env', 'git.branch', 'git.dirty', 'git.changed'] as const),
  ...(['input', 'event', 'output'] as const),
];
export const AFTER_FIELDS: KnownField[] = ['result', 'failed'];
export const PATH_FIELDS: KnownField[] = [
  'path',
  'path.name',
  'path.stem',
  'path.dir',
  'path.relative',
  'path.known',
  'path.temporary',
];

const WRITE_FIELDS: KnownField[] = [...PATH_FIELDS, 'content', 'lines', 'change', 'recursive', 'remote'];

export const ACTS: Record<Act, { about: string; fields: KnownField[] }> = {
  Bash: {
    about: 'One simple command of any shell tool, wherever it is nested',
    fields: ['command', 'program', 'args', 'flag', 'stdin', 'piped', 'code', 'code.from', 'sql', 'script', 'remote'],
  },
  Read: { about: 'One file read, by a file tool or a command', fields: [...PATH_FIELDS, 'recursive', 'remote'] },
  Write: { about: 'One file written, moved or deleted, by a file tool, a patch or a command', fields: WRITE_FIELDS },
  Edit: { about: 'A `Write` to a file that already exists', fields: WRITE_FIELDS },
  Delete: { about: 'A `Write` that removes a path, also by moving it away', fields: WRITE_FIELDS },
  Fetch: { about: 'One URL fetched, by WebFetch or a command', fields: ['url', 'domain', 'remote'] },
};

export const isAct = (name: string): name is Act => Object.hasOwn(ACTS, name);

/** The table's entry for a field as written: `env` for `env.HOME`, `flag` for `flag -m`. */
export function knownField(name: string): KnownField | undefined {
  if (Object.hasOwn(FIELDS, name)) return name as KnownField;
  const head = /^(flag(?= )|env(?=\.[^.[]+$)|(?:input|event)(?=[.[]))/.exec(name)?.[0];
  return head as KnownField | undefined;
}

export const fieldInfo = (field: KnownField): FieldInfo => FIELDS[field];
