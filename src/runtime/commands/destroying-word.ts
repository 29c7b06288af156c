import type { Program } from '../programs/program.ts';
import type { Operand } from './arguments.ts';
import { matchesAny } from './command-pattern.ts';
import type { Invocation } from './invocation.ts';

const DESTROYS =
  /^(destroy|delete|purge|wipe|drop|nuke|erase|deregister|terminate|obliterate|teardown|decommission|deprovision|unpublish|flushall|dropdb)$/;

/** Ordinary by themselves, as in `plugin remove`. */
const CLEARS = /^(rm|remove|del|reset|flush|clear|empty|prune|truncate)$/;

const LASTS =
  /^(database|db|cluster|bucket|volume|disk|snapshot|backup|table|schema|dataset|collection|topic|queue|stream|tenant|account|org|organi[sz]ation|instance|server|vm|site|zone|stack|prod|production|factory)s?$/;

/** Lost when they are removed, though they can be reset or cleared. */
const IS_KEPT =
  /^(user|member|team|app|project|service|node|machine|domain|repo|repository|repositories|secret|certificate|deployment|environment|namespace|pool|index|indexes|indices)s?$/;

const COMES_BACK =
  /^(cache|cached|tmp|temp|build|dist|plugin|extension|package|alias|context|bookmark|worktree|completion|todo|task|label|comment|css|shadow|down|unused|import|line|mock|fixture)(e?s)?$/;

/** What follows one of these is a name or a topic. */
const ONLY_LOOKS =
  /^(help|man|docs?|explain|list|ls|get|show|view|describe|inspect|status|search|find|grep|query|plan|preview|check|lint|test|create|new|add|generate|gen|g|make|init|install|echo|print|say|ask|undo|cancel|restore|enable|disable|set|commit|invoke|press|click|type|scan)$/;

const TAKES_A_NAME =
  /^--?([egkmpqt]|.*name|grep|filter|match|message|query|pattern|search|title|label|tag|prompt|only|skip|exclude|include|type|event|mode|spec|format|method|policy|strategy|on-.*)$/;

const DESTROYING_OPTION =
  /^--(destroy|wipe|nuke|factory-reset|(delete|drop|purge|wipe|destroy)-(all|data|database|db))$/;

/** As deep as subcommands go. */
const MOST_WORDS = 4;

/** `db:drop-all` and `dropAll` are several words. A path or a sentence has none. */
const partsOf = ({ text }: Operand): string[] =>
  /^[a-z][\w:-]*(\.[a-z]{4,})?$/i.test(text)
    ? text.split(/[:._-]+|(?<=[a-z])(?=[A-Z])/).map((it) => it.toLowerCase())
    : [];

/** Whether its first operands can be subcommands of which we know nothing. */
function takesUnlistedSubcommands(
  { subcommands, operands, options, prints, language }: Program,
  isListed: boolean,
): boolean {
  return subcommands !== undefined || !(isListed || operands || options || prints || language);
}

/** Whether an operand is likelier the value of the option before it than a subcommand. */
function isValue({ after, at }: Operand, count: number): boolean {
  return after !== undefined && (TAKES_A_NAME.test(after.name) || (at === count - 1 && /^-[^-fyv]/.test(after.name)));
}

/** The leading operands, each split into its words, up to the first word after which only names follow. */
function subcommandsOf({ args, words }: Invocation): string[][] {
  const candidates = args.operands.filter((it) => it.role === 'text' && !isValue(it, words.length - 1));
  const end = candidates.filter(({ after }) => !after)[MOST_WORDS]?.at ?? Infinity;
  const subcommands = candidates.filter(({ at }) => at < end).map(partsOf);
  const last = subcommands.findIndex((parts) => parts.some((part) => ONLY_LOOKS.test(part)));
  const parts = subcommands[last] ?? [];
  return last < 0
    ? subcommands
    : [
        ...subcommands.slice(0, last),
        parts.slice(
          0,
          parts.findIndex((it) => ONLY_LOOKS.test(it)),
        ),
      ];
}

function saysItDestroys(subcommands: string[][], isForced: boolean): boolean {
  return subcommands.some((parts, index) =>
    parts.some((verb, at) => {
      if (!DESTROYS.test(verb) && !CLEARS.test(verb)) return false;
      const before = parts[at - 1] ?? subcommands[index - 1]?.at(-1) ?? '';
      // In `server reset-password`, the server is not what goes.
      const objects = at < parts.length - 1 ? parts.slice(at + 1) : [before, subcommands[index + 1]?.[0] ?? ''];
      if ([before, ...objects].some((noun) => COMES_BACK.test(noun))) return false;
      const removes = /^(rm|remove|del)$/.test(verb);
      return (
        DESTROYS.test(verb) ||
        (removes && isForced) ||
        objects.some((noun) => LASTS.test(noun) || (removes && IS_KEPT.test(noun)))
      );
    }),
  );
}

/** The convention for commands that no table describes: whether a subcommand plainly says that it destroys. */
export function hasDestroyingWord(item: Invocation): boolean {
  const { operands, flags, program } = item.args;
  const isListed = operands.some(({ key }) => key);
  if (program.sameAs || program.like || !takesUnlistedSubcommands(program, isListed)) return false;
  const isForced = flags.some(({ name }) => /^--(all|recursive|purge|permanent(ly)?)$/.test(name));
  const isPlain =
    saysItDestroys(subcommandsOf(item), isForced) || flags.some(({ name }) => DESTROYING_OPTION.test(name));
  return isPlain && !/^(help|-h)$/.test(item.words.at(-1)?.text ?? '') && !matchesAny(item, item.known.harmless);
}
