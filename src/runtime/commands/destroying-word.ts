import type { Program } from '../programs/program.ts';
import type { Operand } from './arguments.ts';
import { matchesAny } from './command-pattern.ts';
import type { Invocation } from './invocation.ts';

const DESTROYS =
  /^(destroy|delete|purge|wipe|drop|nuke|erase|truncate|terminate|obliterate|teardown|decommission|deprovision|unpublish|flushall|dropdb)$/;

/** Ordinary by themselves, as in `plugin remove`. */
const CLEARS = /^(rm|remove|del|reset|flush|clear|empty|prune)$/;

const LASTS =
  /^(database|db|cluster|bucket|volume|disk|snapshot|backup|table|schema|dataset|collection|topic|queue|stream|tenant|account|org|organi[sz]ation|instance|server|vm|site|zone|stack|prod|production|factory)s?$/;

const COMES_BACK =
  /^(cache|cached|tmp|temp|build|dist|plugin|extension|package|alias|context|bookmark|worktree|completion|todo|task|label|comment|css|shadow|down|unused|import|line|mock|fixture)(e?s)?$/;

/** What follows one of these is a name or a topic. */
const ONLY_LOOKS =
  /^(help|man|docs?|explain|list|ls|get|show|view|describe|inspect|status|search|find|grep|query|plan|preview|check|lint|test|create|new|add|generate|gen|g|make|init|install|echo|print|say|ask|undo|cancel|restore|enable|disable|set|commit|invoke)$/;

const TAKES_A_NAME =
  /^--?([egkmpqt]|.*name|grep|filter|match|message|query|pattern|search|title|label|tag|prompt|only|skip|exclude|include|type|event|mode|format|method|policy|strategy|on-.*)$/;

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

/** The convention for commands that no table describes: whether a subcommand plainly says that it destroys. */
export function hasDestroyingWord(item: Invocation): boolean {
  const { operands, flags, program } = item.args;
  const isListed = operands.some(({ key }) => key);
  if (program.sameAs || program.like || !takesUnlistedSubcommands(program, isListed)) return false;
  const words: string[] = [];
  const candidates = operands.filter(({ role, after }) => role === 'text' && !TAKES_A_NAME.test(after?.name ?? ''));
  const plain = candidates.filter(({ after }) => !after);
  const end = plain[MOST_WORDS]?.at ?? Infinity;
  for (const parts of candidates.filter(({ at }) => at < end).map(partsOf)) {
    const stop = parts.findIndex((part) => ONLY_LOOKS.test(part));
    words.push(...(stop < 0 ? parts : parts.slice(0, stop)));
    if (stop >= 0) break;
  }
  const verb = words.findIndex((word) => DESTROYS.test(word) || CLEARS.test(word));
  const near = verb < 0 ? [] : words.slice(Math.max(0, verb - 1), verb + 2);
  const destroys =
    !near.some((word) => COMES_BACK.test(word)) &&
    (words.some((word) => DESTROYS.test(word)) || near.some((word) => LASTS.test(word)));
  const isPlain = destroys || flags.some(({ name }) => DESTROYING_OPTION.test(name));
  return isPlain && !/^(help|-h)$/.test(item.words.at(-1)?.text ?? '') && !matchesAny(item, item.known.harmless);
}
