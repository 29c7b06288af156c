#!/usr/bin/env node
import { Command, CommanderError, Option } from 'commander';
import { VERSION } from '../build/package.ts';
import { HOSTS } from '../model/policy.ts';
import { type ExitCode, reportProblem } from './output.ts';

// Each command is loaded only when it is run, so that none slows the start of another.

const program = new Command('hookrules')
  .description('Compile .rules files into hooks for Claude Code and Codex.')
  .version(VERSION)
  .showHelpAfterError('Run `hookrules --help` for the commands and their options.')
  .exitOverride();

const command = (usage: string, description: string): Command =>
  program.command(usage).description(description).option('--json', 'print the report as JSON');

async function finish(options: { json?: boolean }, run: () => Promise<ExitCode>): Promise<void> {
  process.exitCode = await run().catch((error: unknown) => reportProblem(error, options.json));
}

const TARGETS = ['out', 'user', 'subfolders'];
const target = (flags: string, description: string): Option => {
  const option = new Option(flags, description);
  return option.conflicts(TARGETS.filter((name) => name !== option.name()));
};

command('init', 'write rules/main.rules and build it').action((options) =>
  finish(options, async () => (await import('./init.ts')).init(options)),
);

command('build [paths...]', "compile the rules, and write the guards and the hosts' settings")
  .addOption(target('--out <dir>', 'write the scripts and settings entries to this folder, and nothing else'))
  .addOption(target('--user', 'install the rules as personal ones, for every project'))
  .addOption(target('--subfolders', 'also guard Claude Code when it starts in a subfolder, on this machine'))
  .option('--check', 'write nothing, and exit 1 if the output is stale')
  .addOption(new Option('--watch', 'build again whenever a rules file changes').conflicts('check'))
  .option('--strict', 'treat warnings as errors')
  .action((paths, options) =>
    finish(options, async () =>
      options.watch
        ? (await import('./watch.ts')).watch(paths, options)
        : (await import('./build.ts')).build(paths, options),
    ),
  );

command('check [paths...]', 'report errors, warnings and where a host falls short of a rule')
  .option('--strict', 'treat warnings as errors')
  .action((paths, options) => finish(options, async () => (await import('./check.ts')).check(paths, options)));

command('test [paths...]', 'run the examples, and try to sidestep each denied command').action((paths, options) =>
  finish(options, async () => (await import('./test.ts')).test(paths, options)),
);

command('explain [call...]', 'show how a command, a subject and its text, or a payload on stdin is judged')
  .option('--tool <subject>', 'the subject, such as Read or mcp__github__merge (default: Bash)')
  .option('--after', 'judge the call as if it had run')
  .addOption(new Option('--host <host>', 'only this host').choices(HOSTS))
  .option('--rules <path>', 'a rules file, in place of rules/*.rules; repeatable', (path, all: string[] = []) => [
    ...all,
    path,
  ])
  .action((words, options) => finish(options, async () => (await import('./explain.ts')).explain(words, options)));

command('fmt [paths...]', 'format rules files')
  .option('--check', 'write nothing, and exit 1 if a file would change')
  .action((paths, options) => finish(options, async () => (await import('./fmt.ts')).fmt(paths, options)));

command('uninstall', 'remove what build added')
  .option('--user', 'remove the personal rules')
  .action((options) => finish(options, async () => (await import('./uninstall.ts')).uninstall(options)));

// A reader such as `head` may leave early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError)) throw error;
  process.exitCode = error.exitCode === 0 ? 0 : 2;
}
