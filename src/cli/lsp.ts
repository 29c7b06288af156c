import { UsageError } from './output.ts';

export function lsp(): never {
  throw new UsageError('`lsp` is not built yet');
}
