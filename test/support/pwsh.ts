import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { project } from './project.ts';

/** The folder on PATH that holds `pwsh`. */
export const PWSH_FOLDER = process.env.PATH.split(delimiter).find((folder) => existsSync(join(folder, 'pwsh')));

export function needsPwsh({ skip }): void {
  skip(!PWSH_FOLDER, 'pwsh is not on PATH. conda-forge has it, as `powershell`');
}

/** Runs a script in a throwaway folder, with `data` as `$data`, and returns the JSON that it prints. */
export function pwsh(script: string, data: unknown) {
  const text = `$data = Get-Content -Raw data.json | ConvertFrom-Json -NoEnumerate\n${script}`;
  const { root, env } = project({ 'data.json': JSON.stringify(data), 'ask.ps1': text }, { git: false });
  const { stdout, stderr } = spawnSync(
    join(PWSH_FOLDER, 'pwsh'),
    ['-NoProfile', '-NonInteractive', '-File', 'ask.ps1'],
    {
      cwd: root,
      env: {
        ...env,
        POWERSHELL_TELEMETRY_OPTOUT: '1',
        POWERSHELL_UPDATECHECK: 'Off',
      },
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    },
  );
  if (stderr) throw new Error(stderr);
  return JSON.parse(stdout);
}
