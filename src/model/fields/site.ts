import type { FieldInfo } from './info.ts';
import { FILE_ACTS, WRITE_ACTS } from './info.ts';

/** Where an item happens. */
export const SITE_FIELDS = {
  remote: {
    type: 'text',
    on: [...FILE_ACTS, 'Bash', 'Fetch'],
    values: ['ssh', 'container'],
    about: '`ssh` or `container` when it happens elsewhere',
  },
  via: {
    type: 'text',
    on: [...FILE_ACTS, 'Bash', 'Fetch'],
    list: true,
    about: 'The scripts that it is reached through, outermost first: `package.json (build)`, `scripts/pack.sh`',
  },
  wrappers: {
    type: 'text',
    on: ['Bash'],
    list: true,
    about: 'The programs that it runs inside, outermost first, such as `tmux`, `sudo` or `ssh`',
  },
  routine: {
    tools: true,
    type: 'boolean',
    on: [...FILE_ACTS, 'Bash', 'Fetch'],
    about: 'Whether it is in committed text that a test, build, lint or dev task runs',
  },
  overreach: {
    type: 'text',
    on: WRITE_ACTS,
    about:
      'The root, system folder, home or project that a delete would take if a variable were empty or a `cd` failed',
  },
  cwd: { type: 'path', on: 'all', about: 'The working folder, after `cd`' },
  env: { type: 'text', on: 'all', keyed: true, about: 'An environment variable, as `env.NAME`; sees `NAME=x cmd`' },
} satisfies Record<string, FieldInfo>;
