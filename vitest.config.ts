import { resolve } from 'node:path'
import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    setupFiles: ['test/support/setup.ts'],
    // TensorFlow's binding cannot load in a worker thread.
    pool: 'forks',
    // Each training run uses every core by itself; the third worker fills the time that the window's tests spend waiting.
    maxWorkers: 3,
    // The tests start the command line some hundreds of times.
    env: { NODE_COMPILE_CACHE: resolve('node_modules/.cache/compiled') },
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
})
