import type { Case, CompoundList, For, If, Select } from 'unbash';
import { perhaps } from '../effects/forking.ts';
import type { Shell } from '../effects/shell.ts';
import { HOLE } from '../values/unknown.ts';
import { definitionsOf } from './definitions.ts';
import { runSubstitutions } from './expansion.ts';
import { withRedirects } from './redirects.ts';
import { type Node, run, runList } from './walk.ts';
import { expandWord } from './words.ts';

/** Counting loops longer than this are analysed once, with an unknown number. */
const LONGEST_COUNT = 64;

/** Runs each body from the same start. `undefined` is the branch in which nothing runs. */
function runBranches(shell: Shell, bodies: (CompoundList | undefined)[]): string {
  const branches = bodies.map(() => Object.assign(shell.subshell(), { exited: false }));
  const outputs = bodies.map((body, index) => (body ? run(branches[index] as Shell, body) : ''));
  shell.join(branches);
  return perhaps(outputs);
}

function runIf(shell: Shell, node: If): string {
  const arms = [node, ...node.elif];
  const before = shell.subshell();
  const tests = runList(
    shell,
    arms.map(({ clause }) => clause),
  );
  // `if cd x; then` has not moved where it failed.
  before.join([before, shell]);
  const taken = runBranches(
    shell,
    arms.map(({ then }) => then),
  );
  const otherwise = runBranches(before, [node.else]);
  shell.join([shell, before]);
  return tests + taken + otherwise;
}

/** A second round sees what the first one changed. */
function runRepeatedly(shell: Shell, body: CompoundList): string {
  const before = shell.variables;
  const output = runBranches(shell, [undefined, body]);
  if (shell.variables !== before) runBranches(shell, [undefined, body]);
  return output;
}

function runFor(shell: Shell, { name, wordlist, body }: For | Select): string {
  let words = wordlist?.flatMap((word) => expandWord(shell, word)).map(({ text }) => text) ?? shell.words('@');
  if (words.length > LONGEST_COUNT && words.every((word) => /^-?\d+$/.test(word))) words = [HOLE];
  const rounds = words.map((word) => {
    shell.collector.budget.spend('items', 1);
    shell.set(name.value, [word]);
    return run(shell, body);
  });
  return words.length > 0 ? rounds.join('') : runBranches(shell, [undefined, body]);
}

function runCase(shell: Shell, { word, items }: Case): string {
  for (const part of [word, ...items.flatMap(({ pattern }) => pattern)]) runSubstitutions(shell, part);
  return runBranches(shell, [undefined, ...items.map(({ body }) => body)]);
}

export function runCompound(
  shell: Shell,
  node: Exclude<Node, { type: 'Statement' | 'Command' | 'Pipeline' | 'AndOr' | 'CompoundList' }>,
): string {
  switch (node.type) {
    case 'Redirected':
      return withRedirects(shell, node.redirects, () => run(shell, node.command));
    case 'Subshell':
    case 'Coproc':
      return run(shell.subshell(), node.body);
    case 'BraceGroup':
      return run(shell, node.body);
    case 'If':
      return runIf(shell, node);
    case 'For':
    case 'Select':
      return runFor(shell, node);
    case 'While':
      return run(shell, node.clause) + runRepeatedly(shell, node.body);
    case 'ArithmeticFor':
      for (const part of [node.initialize, node.test, node.update]) if (part) runSubstitutions(shell, part);
      return runRepeatedly(shell, node.body);
    case 'Case':
      return runCase(shell, node);
    case 'Function':
      definitionsOf(shell).define(node.name.value, { body: node.body, source: shell.source, state: 'unused' });
      return '';
    case 'TestCommand':
    case 'ArithmeticCommand':
      runSubstitutions(shell, node);
      return '';
  }
}
