import type { ShellWord } from '../../model/item.ts';
import { valuesWith } from '../commands/arguments.ts';
import { Invocation } from '../commands/invocation.ts';
import { absolute, normalised } from '../paths/paths.ts';
import { HOLE, isUnknown, originsOf, outputOf } from '../values/unknown.ts';
import { behave } from './behaviours.ts';
import { applyBuiltin } from './builtins.ts';
import { runInner } from './code.ts';
import { applyFileRoles } from './file-roles.ts';
import { Files } from './files.ts';
import { addOtherReadings } from './other-readings.ts';
import { printed } from './output.ts';
import type { Shell } from './shell.ts';
import { runTasks } from './tasks.ts';

/** The PowerShell front end reads the words of these. */
const WINDOWS_PROGRAMS =
  /^(?:pwsh|powershell|cmd|wsl|robocopy|xcopy|findstr|certutil|forfiles|icacls|takeown|schtasks|runas|wmic|fc)(?:\.exe)?$|\.(?:ps1|bat|cmd)$/i;

function insideOf(shell: Shell, item: Invocation): Shell {
  const { args } = item;
  const { remote } = args.program;
  const inside = remote ? shell.elsewhere(remote) : shell.subshell();
  for (const folder of valuesWith(args, 'chdir')) inside.cwd = absolute(inside.cwd, folder);
  for (const assignment of valuesWith(args, 'env')) {
    const [name = '', ...value] = assignment.split('=');
    inside.set(name, [value.length > 0 ? value.join('=') : HOLE], true);
  }
  for (const mount of shell.remote ? [] : valuesWith(args, 'mount')) {
    // Anything else is the name of a volume.
    const [, here, there] = /^(\/?[A-Za-z]:[\\/][^:]*(?=:\/)|[/.][^:]*):(\/[^:]*)/.exec(mount) ?? [];
    if (here && there) inside.mounts.push({ here: absolute(shell.cwd, here), there: normalised(there) });
  }
  for (const name of valuesWith(args, 'unset')) inside.set(name, [], true);
  return inside;
}

/** Adds a command and, with `follow`, all that it does. */
export function invoke(
  shell: Shell,
  words: ShellWord[],
  follow = true,
  catalog = shell.collector.catalog,
): { item: Invocation; output: string } {
  const { collector } = shell;
  const item = new Invocation(shell.site(), words, shell.stdin, shell.piped, catalog);
  collector.add(item);
  if (words.some(({ text }) => isUnknown(text))) collector.plain = false;
  if (!follow) return { item, output: HOLE };
  return collector.inside(item.program, () => {
    const inside = insideOf(shell, item);
    const { remote, does } = item.args.program;
    if (!remote) item.cwd = inside.cwd;
    const repository = valuesWith(item.args, 'repository').at(-1);
    if (repository) item.repository = absolute(item.cwd, repository);
    const files = new Files(shell, { cwd: item.cwd, remote: item.remote, env: item.env });
    const running = { item, shell, inside, files, run: invoke };
    const special = does ? behave(does, running) : undefined;
    applyFileRoles(running);
    const inner =
      (WINDOWS_PROGRAMS.test(item.program) ? shell.runWindowsProgram(running) : undefined) ?? runInner(running);
    const tasks = runTasks(running);
    addOtherReadings(running, catalog, invoke);
    applyBuiltin(shell, item);
    // What another machine prints is never a fact about this one.
    const output = remote ? outputOf([item.program, ...originsOf(inner ?? '')]) : (special ?? tasks ?? inner);
    return { item, output: output ?? printed(running) };
  });
}
