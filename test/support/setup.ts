import * as fc from 'fast-check'
import { afterAll } from 'vitest'
import { removeTempFolders } from './folders.ts'

fc.configureGlobal({ seed: 2026, numRuns: 200 })
afterAll(removeTempFolders)
