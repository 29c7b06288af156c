import { type Arguments, flagNamed } from '../commands/arguments.ts';
import { absolute } from '../paths/paths.ts';
import { HOLE, isUnknown, originsOf, outputOf } from '../values/unknown.ts';
import type { Shell } from './shell.ts';

/** The folders that `pushd` has left, under a name that no script can spell. */
const STACK = '..';

/** An input with more lines than this is not followed through `read`. */
const MOST_LINES = 256;

function moveTo(shell: Shell, path: string): void {
  const from = shell.cwd;
  shell.set('OLDPWD', [from]);
  shell.cwd = absolute(from, path);
}

const stackOf = (shell: Shell): string[] => (shell.knows(STACK) ? shell.words(STACK) : []);

function read(shell: Shell, names: string[], args: Arguments): void {
  const input = shell.stdin ?? HOLE;
  const unknown = outputOf(originsOf(input));
  const all = input.split(flagNamed(args, '-d') ? /[\0\n]/ : '\n').filter(Boolean);
  const lines = all.length > 0 && all.length <= MOST_LINES ? all : [unknown];
  const array = flagNamed(args, '-a')?.value;
  if (array) shell.set(array, [unknown]);
  (names.length > 0 ? names : ['REPLY']).forEach((name, index) => {
    const field = (line: string): string => {
      if (names.length < 2) return line;
      if (isUnknown(line) || shell.value('IFS').trim()) return unknown;
      const fields = line.trim().split(/\s+/);
      return fields.slice(index, index === names.length - 1 ? undefined : index + 1).join(' ');
    };
    shell.variables = shell.variables.with(
      name,
      [...new Set(lines.map(field))].map((value) => shell.bind(name, [value])),
    );
  });
}

/** Applies what a builtin does to its own shell. */
export function applyBuiltin(shell: Shell, name: string, args: Arguments): void {
  const operands = args.operands.map(({ text }) => text);
  const [first] = operands;
  switch (name) {
    case 'cd':
      moveTo(shell, first === '-' ? shell.value('OLDPWD') : (first ?? shell.value('HOME')));
      break;
    case 'pushd':
      shell.set(STACK, [shell.cwd, ...stackOf(shell)]);
      moveTo(shell, first ?? HOLE);
      break;
    case 'popd': {
      const [top = HOLE, ...rest] = stackOf(shell);
      shell.set(STACK, rest);
      moveTo(shell, top);
      break;
    }
    case 'export':
      for (const operand of operands) {
        const [variable = '', ...value] = operand.split('=');
        if (value.length > 0) shell.set(variable, [value.join('=')], true);
        else if (shell.knows(variable)) shell.set(variable, shell.words(variable), true);
      }
      break;
    case 'unset':
      for (const variable of operands) shell.set(variable, []);
      break;
    case 'set':
      if (operands.length > 0 || flagNamed(args, '--')) shell.set('@', operands);
      break;
    case 'shift':
      if (!shell.words('@').every(isUnknown)) shell.set('@', shell.words('@').slice(Number(first ?? 1)));
      break;
    case 'read':
      read(shell, operands, args);
      break;
    case 'mapfile':
    case 'readarray':
      shell.set(first ?? 'MAPFILE', (shell.stdin ?? HOLE).split('\n').filter(Boolean));
      break;
    case 'getopts':
      for (const variable of [operands[1] ?? '', 'OPTARG']) shell.set(variable, [HOLE]);
      break;
    case 'exit':
      shell.exited = true;
      break;
  }
}
