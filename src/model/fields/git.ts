import type { FieldInfo } from './info.ts';

/** What git knows. */
export const GIT_FIELDS = {
  'git.branch': { type: 'text', on: 'all', about: 'The current branch; absent when detached or outside a repository' },
  'git.dirty': { type: 'boolean', on: 'all', about: 'Whether there are uncommitted changes' },
  'git.changed': { type: 'path', on: 'all', list: true, about: 'Staged, unstaged and untracked paths' },
} satisfies Record<string, FieldInfo>;
