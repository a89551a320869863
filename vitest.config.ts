import { resolve } from 'node:path'
import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    setupFiles: ['test/support/setup.ts'],
    // TensorFlow's binding cannot load in a worker thread, and each training run uses every core by itself.
    pool: 'forks',
    maxWorkers: 2,
    // The tests start the command line some hundreds of times.
    env: { NODE_COMPILE_CACHE: resolve('node_modules/.cache/compiled') },
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
})
