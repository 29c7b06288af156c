import { recordedOrigin } from '../build/personal.ts';
import { compileProject, findProject, findRoot } from '../build/sources.ts';
import { type DoctorInput, examine, type HostReport, isInstalled, type Report } from '../doctor/examine.ts';
import type { Finding } from '../hosts/checks.ts';
import { ALL_HOSTS, hosts } from '../hosts/index.ts';
import { installationOf } from '../hosts/installation.ts';
import type { HostName } from '../model/policy.ts';
import { Problem } from '../project/problem.ts';
import { shellQuoted } from '../runtime/values/quote.ts';
import { counted, type ExitCode, print, printJson } from './output.ts';

export interface DoctorOptions {
  user?: boolean;
  host?: HostName;
  json?: boolean;
}

const commandLine = (...words: string[]): string => words.map(shellQuoted).join(' ');

const personalScripts = (cwd: string): string[] =>
  ALL_HOSTS.map((host) => installationOf(host, 'user', cwd))
    .filter(isInstalled)
    .map(({ script }) => script);

function projectInput(cwd: string, paths: string[]): DoctorInput {
  if (paths.length === 0 && !findRoot(cwd) && personalScripts(cwd).length > 0) {
    throw new Problem('There are no project rules here', 'For your personal rules, run `hookrules doctor --user`.');
  }
  const project = findProject(cwd, paths);
  const build = commandLine('hookrules', 'build', ...paths);
  return { scope: 'project', root: project.root, cwd, compilation: compileProject(project), build };
}

/** The rules around `cwd` are some project's, so personal ones are those named, or those that were built. */
function personalInput(cwd: string, paths: string[], only: HostName | undefined): DoctorInput {
  if (paths.length > 0) {
    return {
      ...projectInput(cwd, paths),
      scope: 'user',
      build: commandLine('hookrules', 'build', '--user', ...paths),
    };
  }
  const [script] = personalScripts(cwd).filter((it) => !only || it === installationOf(hosts[only], 'user', cwd).script);
  if (!script) throw new Problem('No personal rules are installed', 'Run `hookrules build --user FILE`.');
  const origin = recordedOrigin(script);
  if (!origin) return { scope: 'user', root: cwd, cwd, build: 'hookrules build --user FILE' };
  const build = `${commandLine('cd', origin.root)} && ${commandLine('hookrules', 'build', '--user', ...origin.paths)}`;
  return { scope: 'user', root: cwd, cwd, compilation: compileProject(findProject(origin.root, origin.paths)), build };
}

const findingLines = ({ severity, message, cure }: Finding): string[] => [
  `  ${severity}: ${message}`,
  `    cure: ${cure}`,
];

function hostLines({ name, present, version, probed }: HostReport, { findings }: Report): string[] {
  const fails = findings.some(({ host = name, severity }) => host === name && severity === 'error');
  const fine = probed ? 'guarded, and the guard answered a probe' : 'no rule applies to it';
  const verdict = present
    ? fails
      ? 'NOT guarded as the rules say'
      : fine
    : 'not on this machine, so only its files were checked';
  const title = [hosts[name].title, version].filter(Boolean).join(' ');
  return [`${title}: ${verdict}`, ...findings.filter(({ host }) => host === name).flatMap(findingLines)];
}

export async function doctor(paths: string[], { user, host, json }: DoctorOptions): Promise<ExitCode> {
  const cwd = process.cwd();
  const report = await examine({
    ...(user ? personalInput(cwd, paths, host) : projectInput(cwd, paths)),
    only: host,
  });
  if (json) printJson(report);
  else {
    const errors = report.findings.filter(({ severity }) => severity === 'error');
    print(
      ...report.findings.flatMap((finding) => (finding.host ? [] : findingLines(finding).map((line) => line.slice(2)))),
      ...report.hosts.flatMap((it) => hostLines(it, report)),
      ...(report.ok ? [] : [`${counted(errors.length, 'problem')}.`]),
    );
  }
  return report.ok ? 0 : 1;
}
