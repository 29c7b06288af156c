import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

// These tests install from the npm registry, so they are kept out of `npm test`.
export default defineConfig({
  root: fileURLToPath(new URL('../..', import.meta.url)),
  test: { include: ['test/package/**/*.test.ts'], testTimeout: 600_000, hookTimeout: 600_000, fileParallelism: false },
});
