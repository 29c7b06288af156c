import type { GIT_FIELDS } from '../../../model/fields/git.ts';
import type { FieldName } from '../../../model/policy.ts';
import { gitFact } from '../../machine/git.ts';
import type { FieldValue, Readers, Scope } from '../scope.ts';
import { fileOf } from './file.ts';

function fromGit(scope: Scope, field: FieldName): FieldValue {
  const { item, places } = scope;
  const place = (item.kind === 'command' ? item.repository : fileOf(scope)?.path) ?? item.cwd;
  return item.remote ? undefined : gitFact(places, place, field);
}

export const GIT_READERS: Readers<typeof GIT_FIELDS> = {
  'git.branch': fromGit,
  'git.dirty': fromGit,
  'git.changed': fromGit,
};
