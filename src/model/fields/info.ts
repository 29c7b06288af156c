import type { Act } from '../policy.ts';

/** `path` is absolute and matched by path patterns; `raw` is any JSON value. */
export type FieldType = 'text' | 'path' | 'relative path' | 'number' | 'boolean' | 'raw';

export interface FieldInfo {
  type: FieldType;
  /** The subjects whose items have it. Without this, only events that list it do, or calls that have run. */
  on?: Act[] | 'all';
  /** Subjects that are tools have it too. */
  tools?: true;
  list?: true;
  /** Followed by a key of the user's choice: `env.NAME`. */
  keyed?: true;
  /** Every value that it can have. */
  values?: string[];
  about: string;
}

export const WRITE_ACTS: Act[] = ['Write', 'Edit', 'Delete'];
export const FILE_ACTS: Act[] = ['Read', ...WRITE_ACTS];
