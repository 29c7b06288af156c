import { DESTINATIONS } from '../flow.ts';
import type { FieldInfo } from './info.ts';

/** Where a call's data goes. */
export const SECRET_FIELDS = {
  reaches: {
    type: 'text',
    on: ['Read', 'Bash'],
    list: true,
    values: [...DESTINATIONS],
    about: "Where the file's text or the command's output ends up: `conversation`, `network`, `commit` or `file`",
  },
  'secret.variables': {
    type: 'text',
    on: ['Bash'],
    list: true,
    about: 'The secret variables that it shows, sends, commits or stores',
  },
  'secret.staged': {
    type: 'text',
    on: ['Bash'],
    list: true,
    about: 'The files with secrets that it would put into a commit',
  },
  'secret.renamed': {
    type: 'text',
    on: ['Bash'],
    list: true,
    about: 'The secret files that it moves to an unguarded name',
  },
  wipes: { type: 'text', on: ['Bash'], about: 'The home, drive or bucket elsewhere that a mirror would empty' },
} satisfies Record<string, FieldInfo>;
