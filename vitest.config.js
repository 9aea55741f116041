import { defineConfig } from 'vitest/config';

const API_TESTS = 'e2e/api/**/*.test.ts';

export default defineConfig({
  resolve: { alias: { '@': import.meta.dirname } },
  test: {
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['{lib,server,components}/**/*.test.ts'],
          setupFiles: ['lib/base/testing/seed.ts'],
          testTimeout: 60_000,
          hookTimeout: 60_000,
        },
      },
      {
        extends: true,
        test: {
          name: 'api',
          include: [API_TESTS],
          env: { OLMSCOPE_CACHE_DIR: `${import.meta.dirname}/node_modules/.cache/olmscope` },
          fileParallelism: false,
          testTimeout: 180_000,
          hookTimeout: 180_000,
        },
      },
      {
        extends: true,
        test: {
          name: 'live',
          include: ['e2e/live/*.test.ts'],
          fileParallelism: false,
          testTimeout: 900_000,
          hookTimeout: 900_000,
        },
      },
    ],
  },
});
