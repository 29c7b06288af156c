import { spawnSync } from 'node:child_process';
import { CLI } from './project.ts';

/** A command that runs `hookrules approve` in a terminal. */
export const APPROVE_IN_TERMINAL = `script -qec '"${process.execPath}" "${CLI}" approve' /dev/null`;

/** `hookrules approve`, as a person runs it, who types these answers. */
export const approveInTerminal = (project, answers, env = {}) =>
  spawnSync('sh', ['-c', APPROVE_IN_TERMINAL], {
    cwd: project.root,
    env: { ...project.env, ...env },
    input: answers.map((answer) => `${answer}\n`).join(''),
    encoding: 'utf8',
  });
