import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { displayPath, planHost, type Scope, type Site, siteOf, userFolderOf } from '../build/plan.ts';
import { Problem } from '../build/problem.ts';
import { isCurrent } from '../build/write.ts';
import type { Compilation } from '../compiler/compile.ts';
import { hasErrors } from '../compiler/diagnostic.ts';
import { claudeCheckup } from '../hosts/claude/checkup.ts';
import { codexCheckup } from '../hosts/codex/checkup.ts';
import { strayRules } from '../hosts/codex/stray-rules.ts';
import { ALL_HOSTS } from '../hosts/index.ts';
import type { HostName } from '../model/policy.ts';
import { type Checkup, error, type Finding, type Visit, warning } from './checkup.ts';
import { entriesIn } from './entries.ts';
import { checkIgnored, checkNode, isOlder, probe, versionOf } from './machine.ts';

const CHECKUPS: Record<HostName, Checkup> = { claude: claudeCheckup, codex: codexCheckup };

export interface Patient {
  scope: Scope;
  root: string;
  /** Where a session would start. */
  cwd: string;
  /** Left out for personal rules whose source is gone. */
  compilation?: Compilation;
  /** The command that builds these rules. */
  build: string;
  only?: HostName;
}

export interface HostReport {
  name: HostName;
  /** Whether this machine has the host. If not, only the guard's files were checked. */
  present: boolean;
  version?: string;
  /** Whether the guard answered a probe. */
  probed: boolean;
}

export interface Report {
  ok: boolean;
  scope: Scope;
  hosts: HostReport[];
  findings: Finding[];
}

/** Entries without their script count too: they block every call. */
export const isInstalled = ({ host, script, settings }: Site): boolean =>
  existsSync(script) || entriesIn(host, settings).length > 0;

/** Compares the installed files with what `build` would write. */
async function checkOutput({ site, scope, root }: Visit, { compilation, build }: Patient): Promise<Finding[]> {
  const rebuild = `Run \`${build}\`.`;
  const missing = (path: string): Finding => error('missing', `${displayPath(root, path)} is missing.`, rebuild);
  if (!compilation || hasErrors(compilation.diagnostics)) {
    if (!existsSync(site.script)) return [missing(site.script)];
    const unloaded = `${site.host.title} loads no entry of hookrules from ${displayPath(root, site.settings)}.`;
    return entriesIn(site.host, site.settings).length > 0 ? [] : [error('settings', unloaded, rebuild)];
  }
  try {
    const changed = (await planHost(site.host, compilation, scope, root)).filter((output) => !isCurrent(output));
    return changed.map(({ path }) =>
      existsSync(path)
        ? error(
            'stale',
            `${displayPath(root, path)} does not match the rules: it is out of date, or was edited.`,
            rebuild,
          )
        : missing(path),
    );
  } catch (problem) {
    if (!(problem instanceof Problem)) throw problem;
    return [error('settings', problem.message, `Mend that, then run \`${build}\`.`)];
  }
}

function checkVersion({ site: { host, settings } }: Visit, version: string | undefined): Finding[] {
  const { oldest, update } = CHECKUPS[host.name];
  const relies = entriesIn(host, settings).some(({ handler }) => handler.onFailure);
  if (!version || !relies || !isOlder(version, oldest)) return [];
  const message = `${host.title} ${version} may ignore \`onFailure\`, and then lets a call run when the guard hangs.`;
  return [error('version', message, `Update to ${oldest} or later: ${update}`)];
}

async function examineHost(visit: Visit, patient: Patient, canProbe: boolean): Promise<[HostReport, Finding[]]> {
  const { site, scope, root, cwd } = visit;
  const { host } = site;
  const checkup = CHECKUPS[host.name];
  const version = versionOf(host.name);
  const present =
    patient.only === host.name ||
    version !== undefined ||
    checkup.traces.some((name) => existsSync(join(userFolderOf(host), name)));

  const output = await checkOutput(visit, patient);
  const { settings, env } = checkup.session(visit);
  const entries = entriesIn(host, settings);
  const entry = entries.find(({ event }) => event === 'PreToolUse') ?? entries[0];
  // Only what `build` would write is run: in a fresh clone, an edited script or command could be anything.
  const answer = entry && canProbe && output.length === 0 ? probe(entry, cwd, env) : undefined;
  const findings = [
    ...output,
    ...(scope === 'project' ? checkIgnored(root, [site.script, site.settings].filter(existsSync)) : []),
    ...(host.name === 'codex' ? strayRules(visit) : []),
    ...(present ? [...checkVersion(visit, version), ...checkup.obstacles(visit)] : []),
    ...(answer ?? []),
  ];
  const report = { name: host.name, present, version, probed: answer?.length === 0 };
  return [report, findings.map((finding) => ({ ...finding, host: host.name }))];
}

function checkRules({ compilation, build, only }: Patient): Finding[] {
  if (!compilation) {
    const message = 'The rules that the personal guard was built from are not there, so it may be out of date.';
    return [warning('unchecked', message, 'Name them: `hookrules doctor --user FILE`.')];
  }
  if (hasErrors(compilation.diagnostics)) {
    const cure = `Run \`${build}\`, and mend what it reports.`;
    return [error('rules', 'The rules have errors, so the guards cannot be up to date.', cure)];
  }
  if (!only || compilation.options.hosts.includes(only)) return [];
  return [error('rules', `\`option hosts\` leaves out "${only}".`, `Add it, then run \`${build}\`.`)];
}

/** Answers "would a session that starts here be guarded?". It changes nothing. */
export async function examine(patient: Patient): Promise<Report> {
  const { scope, root, cwd, compilation, only } = patient;
  const findings = [...checkRules(patient), ...checkNode()];
  const canProbe = findings.every(({ severity }) => severity === 'warning');
  const hosts: HostReport[] = [];
  for (const host of ALL_HOSTS.filter(({ name }) => name === (only ?? name))) {
    const site = siteOf(host, scope, root);
    if (!compilation?.options.hosts.includes(host.name) && !isInstalled(site)) continue;
    const [report, found] = await examineHost({ site, scope, root, cwd }, patient, canProbe);
    hosts.push(report);
    findings.push(...found);
  }
  return { ok: findings.every(({ severity }) => severity === 'warning'), scope, hosts, findings };
}
