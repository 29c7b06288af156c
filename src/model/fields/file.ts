import type { FieldInfo } from './info.ts';
import { FILE_ACTS, WRITE_ACTS } from './info.ts';
import { SECRET_FIELDS } from './secrets.ts';

/** The fields of one file or URL. */
export const FILE_FIELDS = {
  path: { type: 'path', on: FILE_ACTS, about: 'The absolute path' },
  'path.name': { type: 'text', on: FILE_ACTS, about: 'Its last part' },
  'path.stem': { type: 'text', on: FILE_ACTS, about: 'Its last part without the extension' },
  'path.dir': { type: 'path', on: FILE_ACTS, about: 'Its folder' },
  'path.relative': { type: 'relative path', on: FILE_ACTS, about: 'The path from the project root' },
  'path.known': { type: 'path', on: FILE_ACTS, about: 'The path up to its first unknown part: `/srv` for `/srv/$X`' },
  'path.temporary': { type: 'boolean', on: FILE_ACTS, about: 'Whether it is inside `/tmp`, `/var/tmp` or `$TMPDIR`' },
  'path.home': { type: 'boolean', on: FILE_ACTS, about: 'Whether it is the home folder, or a folder above that' },
  'path.package': {
    type: 'path',
    on: FILE_ACTS,
    about: 'The nearest folder of the project with a manifest, such as `package.json` or `Cargo.toml`',
  },
  content: { type: 'text', on: WRITE_ACTS, about: 'The added text; in an event, the text of the file' },
  removed: { type: 'text', on: WRITE_ACTS, about: 'The lines that it takes out of the file' },
  lines: { type: 'number', on: WRITE_ACTS, about: 'The number of lines in `content`' },
  change: {
    type: 'text',
    on: WRITE_ACTS,
    values: ['create', 'modify', 'delete', 'move'],
    about: '`create`, `modify`, `delete` or `move`',
  },
  recursive: { type: 'boolean', on: FILE_ACTS, about: 'Whether it reaches into folders' },
  reverts: { type: 'boolean', on: WRITE_ACTS, about: 'Whether git puts back what is staged or last committed' },
  url: { type: 'text', on: ['Fetch'], about: 'The address' },
  domain: { type: 'text', on: ['Fetch'], about: 'Its host name, in lower case' },
  ...SECRET_FIELDS,
} satisfies Record<string, FieldInfo>;
