import { UsageError } from './output.ts';

export function doctor(_paths: string[], _options: object): never {
  throw new UsageError('`doctor` is not built yet');
}
