// Files that the evaluation's commands read and write.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { tempFolder } from './folders.ts'

export const tableFile = (lines) => join(tempFolder({ 'risks.csv': lines.join('\n') }), 'risks.csv')

export async function reportOf(cli, ...args) {
  const out = join(tempFolder(), 'report.html')
  await cli.text('report', ...args, '--out', out)
  return readFileSync(out, 'utf8')
}
