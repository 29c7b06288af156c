import type { FieldInfo } from './info.ts';
import { FILE_ACTS } from './info.ts';

/** Where an item happens. */
export const SITE_FIELDS = {
  remote: {
    type: 'text',
    on: [...FILE_ACTS, 'Bash', 'Fetch'],
    values: ['ssh', 'container'],
    about: '`ssh` or `container` when it happens elsewhere',
  },
  cwd: { type: 'path', on: 'all', about: 'The working folder, after `cd`' },
  env: { type: 'text', on: 'all', keyed: true, about: 'An environment variable, as `env.NAME`; sees `NAME=x cmd`' },
} satisfies Record<string, FieldInfo>;
