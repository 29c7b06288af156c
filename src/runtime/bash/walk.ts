import type { AndOr, CompoundList, ParsedScript, Pipeline, PipelineNode, Statement } from 'unbash';
import { forking, perhaps } from '../effects/forking.ts';
import type { Shell } from '../effects/shell.ts';
import { addUnreadable } from '../effects/unreadable.ts';
import { LimitError } from '../values/limits.ts';
import { runCommand } from './command.ts';
import { runCompound } from './compound.ts';
import { parseScript } from './parse.ts';

// Each function here finds the commands of one kind of node, and returns what that node prints.

export type Node = PipelineNode | AndOr | CompoundList | Statement;

/** Commands that set the scene. What follows their `&&` is taken to run, or every `cd` would leave two places. */
const RELIABLE = [
  'cd',
  'pushd',
  'popd',
  'mkdir',
  'rm',
  'cp',
  'mv',
  'touch',
  'export',
  'set',
  'echo',
  'printf',
  'true',
  ':',
];

export function runParsed(shell: Shell, script: ParsedScript): string {
  const outer = shell.source;
  shell.source = script.source ?? outer;
  try {
    if (script.errors?.some(({ message }) => /nesting|depth/.test(message))) throw new LimitError('nesting');
    if (script.errors?.length) forking(shell, () => addUnreadable(shell, shell.source.slice(script.pos, script.end)));
    return shell.collector.nested(() => runList(shell, script.commands));
  } finally {
    shell.source = outer;
  }
}

export function runScript(shell: Shell, text: string): string {
  shell.collector.budget.spend('expansion', text.length);
  const outer = shell.source;
  shell.source = text;
  try {
    return runParsed(shell, parseScript(text));
  } finally {
    shell.source = outer;
  }
}

export const runList = (shell: Shell, nodes: readonly Node[]): string => nodes.map((node) => run(shell, node)).join('');

function runPipeline(shell: Shell, { commands }: Pipeline): string {
  if (commands.length === 1) return runList(shell, commands);
  let output = '';
  commands.forEach((command, index) => {
    const stage = shell.subshell();
    if (index > 0) Object.assign(stage, { stdin: output, piped: true });
    output = run(stage, command);
  });
  return output;
}

const isReliable = (node: PipelineNode): boolean =>
  node.type === 'Command' && (!node.name || RELIABLE.includes(node.name.value));

function runAndOr(shell: Shell, { commands, operators }: AndOr): string {
  const lastOr = operators.lastIndexOf('||');
  /** The shell as it is if the list so far has succeeded, and if it has failed. */
  let succeeded = shell.subshell();
  let failed: Shell | undefined;
  let isCertain = true;
  const outputs = commands.map((command, index) => {
    const isFallback = operators[index - 1] === '||';
    const start = (isFallback && failed) || succeeded;
    const end = start.subshell();
    end.exited = false;
    const output = run(end, command);
    isCertain &&= !failed;
    const failures = isFallback || !failed ? [] : [failed];
    if (index <= lastOr || (!isReliable(command) && index < operators.length)) {
      failures.push(isReliable(command) ? start : end);
    }
    const others = isFallback ? [succeeded] : [];
    [succeeded, failed] = [end.subshell(), failures[0]?.subshell()];
    succeeded.join([end, ...others]);
    failed?.join(failures);
    return output;
  });
  shell.join(failed ? [succeeded, failed] : [succeeded]);
  return isCertain ? outputs.join('') : perhaps(outputs);
}

export function run(shell: Shell, node: Node): string {
  switch (node.type) {
    case 'Statement':
      return run(node.background ? shell.subshell() : shell, node.command);
    case 'CompoundList':
      return runList(shell, node.commands);
    case 'Pipeline':
      return runPipeline(shell, node);
    case 'AndOr':
      return runAndOr(shell, node);
    case 'Command':
      return forking(shell, () => runCommand(shell, node));
    default:
      shell.collector.plain = false;
      return shell.collector.nested(() => forking(shell, () => runCompound(shell, node)));
  }
}
