/** Commands as a terminal shows them: each with its output, then its error stream, then its exit code. */
export function session(place, ...commands) {
  const shown = commands.map((command) => {
    const { args, input } = Array.isArray(command) ? { args: command } : command;
    const { stdout, stderr, status } = place.cli(args, { input });
    const words = args.map((word) => (/^[\w./-]+$/.test(word) ? word : `'${word}'`)).join(' ');
    return `$ hookrules ${words}\n${stdout}${stderr && `[stderr]\n${stderr}`}[exit ${status}]\n`;
  });
  return `\n${shown.join('\n').replaceAll(place.base, '')}`;
}

/** The JSON report of a command, which has to be all that it prints. */
export function report(place, args, options) {
  const { stdout, stderr, status } = place.cli([...args, '--json'], options);
  if (stderr) throw new Error(stderr);
  return { status, ...JSON.parse(stdout) };
}
