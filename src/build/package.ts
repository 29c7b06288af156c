import { createRequire } from 'node:module';
import { dirname } from 'node:path';

export const require: NodeJS.Require = createRequire(import.meta.url);

/** Where hookrules is installed. */
export const PACKAGE_ROOT: string = dirname(require.resolve('hookrules/package.json'));

export const VERSION: string = (require('hookrules/package.json') as { version: string }).version;
