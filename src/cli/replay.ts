import { UsageError } from './output.ts';

export function replay(_paths: string[], _options: object): never {
  throw new UsageError('`replay` is not built yet');
}
