// The built command line, on a workspace of its own.
import { spawn } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { expect } from 'vitest'
import { tempFolder } from './folders.ts'
import { parseCsv } from './shared.ts'

export const BUILT = resolve(import.meta.dirname, '../../out/main')

export function commandLine(workspace = join(tempFolder(), 'workspace')) {
  function start(...args) {
    const child = spawn(process.execPath, [join(BUILT, 'cli.js'), ...args, '--workspace', workspace])
    const output = { stdout: '', stderr: '' }
    for (const stream of ['stdout', 'stderr'])
      child[stream].setEncoding('utf8').on('data', (chunk) => (output[stream] += chunk))
    return { child, output, ended: new Promise((done) => child.on('close', (status) => done({ ...output, status }))) }
  }
  const run = (...args) => start(...args).ended
  async function text(...args) {
    const { status, stdout, stderr } = await run(...args)
    expect(status, stderr).toBe(0)
    return stdout
  }
  return {
    workspace,
    start,
    run,
    text,
    json: async (...args) => JSON.parse(await text(...args, '--json')),
    csv: async (...args) => parseCsv(await text(...args)),
    /** Checks that the input is refused as the contract says, and returns the message. */
    async refusal(...args) {
      const { status, stdout, stderr } = await run(...args)
      expect({ status, stdout }, stderr).toEqual({ status: 2, stdout: '' })
      expect(stderr).not.toMatch(/^\s+at /m)
      return stderr
    },
  }
}

export function studyFile(study) {
  const path = join(tempFolder(), 'study.json')
  writeFileSync(path, JSON.stringify({ version: 1, ...study }))
  return path
}
