import type { SITE_FIELDS } from '../../../model/fields/site.ts';
import { HOLE } from '../../values/unknown.ts';
import type { Readers } from '../scope.ts';

export const SITE_READERS: Readers<typeof SITE_FIELDS> = {
  remote: ({ item }) => item.remote,
  cwd: ({ item }) => item.cwd,
  env({ item, places }, field) {
    const name = field.slice('env.'.length);
    return item.env?.(name) ?? (item.remote ? HOLE : places.facts.env(name));
  },
};
