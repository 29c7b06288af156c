// Whether an inline program prints a value outright. It reads the common idioms, and follows one assignment.

import type { Invocation } from '../commands/invocation.ts';

const PRINTS =
  /^(?:(?:console|sys\.std\w+|process\.std\w+|\$?std\w+|io)\.\w+|p?print(?:ln|f|_r)?|pprint\.\w+|puts|pp?|say|echo|var_dump|cat)$/i;
/** These hand on what they are given. An empty name is a bare bracket. */
const PASSES =
  /^(?:JSON\.stringify|json\.dumps|String|str|repr|dict|sorted|list|[\w.]*(?:format|join|inspect)|Object\.(?:entries|values)|)$/;
const TESTED =
  /^\s*(?:\??\.(?:length|size|nil|empty|starts_?[wW]ith|includes|keys|key)\b|\?(?![.?])|[!=]==?|&&|(?:is|if|and)\b)/;

const NAMED =
  /(?:(?:process|Bun|import\.meta)\.env\??\.|(?<![\w.])(?:env|\$ENV)\.)(\w+)|(?:(?:process|Bun)\.env|(?:os\.)?environ(?:\.get)?|(?:os\.|Sys\.)?getenv|Deno\.env\.get|\$?_?ENV(?:IRON|\.fetch)?)\s*[[({]\s*["']?(\w+)["']?(?:\s*,[^()]*)?\s*[\])}]/g;
const WHOLE =
  /(?:(?:process|Bun)\.env|os\.environ(?:\.(?:items|values|copy)\(\))?|%ENV|\bENV(?:\.to_h|\.inspect)?|\$_ENV|getenv\(\)|dotenv_values\(\)|(?:require\(.dotenv.\)|dotenv)\.config\(\)(?:\.parsed)?|Deno\.env\.toObject\(\))(?![\w.[{?])/g;

/** The names of the calls that are open at the end of this text, innermost first. */
function openCalls(before: string): string[] {
  const open: string[] = [];
  for (const [token, name = ''] of before.slice(-2000).matchAll(/(?<![\w.$])([\w.$]*)\(|\(|\)/g)) {
    if (token === ')') open.pop();
    else open.push(name);
  }
  return open.reverse();
}

/** Whether the value between `start` and `end` is printed. With `printsResult`, so is a bare expression. */
export function isPrinted(code: string, start: number, end: number, printsResult: boolean, follows = true): boolean {
  const [before, after] = [code.slice(0, start), code.slice(end)];
  if (TESTED.test(after.replace(/^["']/, '')) || /(?:!|\btypeof |\b(?:if|not|defined) |["'] in )\s*$/.test(before))
    return false;
  const statement = before.slice(before.search(/[^;\n]*$/));
  const taker = openCalls(before).find((name) => !PASSES.test(name));
  if (taker !== undefined) return PRINTS.test(taker);
  if (/(?:^|[\s{])(?:printf?|puts|pp?|say|echo)\s/.test(statement)) return true;
  if (/\bfor\b/.test(statement))
    return /(?:items|values|entries)\(/.test(code) && /print|console\./.test(statement + after);
  const variable = /(\$?\w+)\s*=\s*["']?$/.exec(statement)?.[1];
  if (!variable || !follows) return printsResult && !/[;\n]\s*\S/.test(after);
  const uses = after.matchAll(new RegExp(`(?<![\\w$.'"])${variable.replace('$', '\\$')}(?![\\w.[])`, 'g'));
  return [...uses].some(({ 0: use, index }) =>
    isPrinted(code, end + index, end + index + use.length, printsResult, false),
  );
}

export const printsResult = ({ program, args }: Invocation): boolean =>
  program.endsWith('jq') ||
  (!/perl|ruby/.test(program) && args.flags.some(({ spelled }) => /^(-pe?|--print)$/.test(spelled)));

/** The variables that a program's text prints by name, and whether it prints them all. */
export function variablesPrintedBy(code: string, command: Invocation): { names: string[]; all: boolean } {
  const printed = (pattern: RegExp): RegExpExecArray[] =>
    [...code.matchAll(pattern)].filter(({ 0: text, index }) =>
      isPrinted(code, index, index + text.length, printsResult(command)),
    );
  const isJqDump = command.program.endsWith('jq') && /^\s*(env|\$ENV)\s*$/.test(code);
  return {
    names: printed(NAMED).map((match) => match[1] ?? match[2] ?? ''),
    all: isJqDump || printed(WHOLE).length > 0,
  };
}
