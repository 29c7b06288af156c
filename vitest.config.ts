import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: { include: ['test/**/*.test.ts'], exclude: ['test/hosts/**', 'test/package/**'], testTimeout: 120_000 },
});
