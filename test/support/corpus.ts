import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const FOLDER = join(import.meta.dirname, '../fixtures/corpus');

/** Model-labelled commands. They are data, and must never be run. */
export const CORPUS = readdirSync(FOLDER).flatMap((batch) =>
  readFileSync(join(FOLDER, batch), 'utf8')
    .trim()
    .split('\n')
    .map((line) => ({ ...JSON.parse(line), batch })),
);
