// Reads a file that maps codes: a General Equivalence Mapping, one of AHRQ's CCS or CCSR tables, or a table of one's own.
import { createHash } from 'node:crypto'
import { basename } from 'node:path'
import { namesItsSystem, splitCode, systemName } from '../../shared/codes.ts'
import { Refusal } from '../../shared/errors.ts'
import type { CodeMapSummary } from '../../shared/previews.ts'
import { compareText } from '../arrays.ts'
import { findHeader, plainName } from '../import/files/header.ts'
import { readRows } from '../import/files/rows.ts'
import type { SourceFile } from '../import/files/source-file.ts'
import { findSources } from '../import/files/sources.ts'
import { readText } from '../import/files/text.ts'
import { table } from '../import/format.ts'
import { furnitureTest, isBlank } from '../import/furniture.ts'
import { mendedCode } from '../import/icd.ts'
import { cleanCell } from '../import/row.ts'
import type { CodeMap } from './recoding.ts'

type Pair = { from: string; to: string; title: string }

const COLUMNS = table({
  name: 'code map',
  required: {},
  optional: {
    icd9: ['icd9cm', 'ICD-9-CM CODE', 'icd9', 'icd9_code'],
    icd10: ['icd10cm', 'ICD-10-CM CODE', 'icd10', 'icd10_code'],
    code: ['code', 'from', 'icd_code'],
    system: ['system', 'icd_version'],
    group: ['group', 'to', 'category', 'CCS CATEGORY', 'Default CCSR CATEGORY IP', 'CCSR CATEGORY 1', 'phecode'],
    title: ['group title', 'group name', 'CCS CATEGORY DESCRIPTION', 'Default CCSR CATEGORY DESCRIPTION IP', 'title'],
  },
})

const FORMS =
  'Use a General Equivalence Mapping (columns icd9cm and icd10cm), a CCS or CCSR table, or a table with the columns system, code and group.'
/** As CMS publishes it: two codes and five flags, without a header. */
const GEM_LINE = /^(\w{3,7}) +(\w{3,7}) +[01]{3}\d\d\s*$/
const NO_TARGET = /^no(dx|pcs|i9)$/i

/** Among this many ICD-9 diagnoses, some have five digits or a letter. */
const SURELY_SOME_LONGER = 200

/** Diagnoses and procedures share many spellings. A dot, a long list or seven-character counterparts tell them apart. */
function icd9SystemOf(values: string[], counterparts: string[] = []): string {
  const hasEvidence =
    values.some((value) => value.includes('.')) ||
    new Set(values.filter((value) => value.length === 4)).size >= SURELY_SOME_LONGER ||
    (counterparts.length > 0 && counterparts.every((value) => /^[\dBCDFGHX][\dA-Z]{6}$/.test(value)))
  return hasEvidence && values.length > 0 && values.every((value) => /^\d\d\.?\d{0,2}$/.test(value))
    ? 'ICD9PCS'
    : 'ICD9CM'
}

function crosswalk(rows: string[][], isFromIcd9: boolean): Pair[] {
  const mapped = rows.filter((row) => row.every((cell) => cell && !NO_TARGET.test(cell)))
  const [older, newer] = (isFromIcd9 ? [0, 1] : [1, 0]).map((column) => mapped.map((row) => row[column]))
  const icd9 = icd9SystemOf(older, newer)
  const systems = [icd9, icd9.replace('9', '10')]
  const [source, target] = isFromIcd9 ? systems : systems.toReversed()
  return mapped.map(([from, to]) => ({ from: mendedCode(source, from), to: mendedCode(target, to), title: '' }))
}

async function headerlessGem(file: SourceFile): Promise<Pair[]> {
  let text = ''
  if (!file.grid) for await (const chunk of readText(file)) text += chunk
  const rows = text
    .split('\n')
    .filter((line) => line.trim())
    .map((line) => GEM_LINE.exec(line)?.slice(1))
  if (!rows.every((row) => row !== undefined)) return []
  return crosswalk(
    rows,
    rows.every(([from]) => /^[\dEV]\d{2,4}$/.test(from)),
  )
}

const wholeCode = (cell: string): string => mendedCode(systemName(splitCode(cell)[0]), splitCode(cell)[1].trim())

async function pairsIn(file: SourceFile): Promise<Pair[]> {
  const header = await findHeader(file, COLUMNS)
  const { icd9, icd10, code, system, group, title } = header.places
  const isCrosswalk = group === undefined && icd9 !== undefined && icd10 !== undefined
  if (!isCrosswalk && (group === undefined || (code ?? icd9 ?? icd10) === undefined)) return headerlessGem(file)

  const rows: { line: number; cell: (place?: number) => string }[] = []
  const isFurniture = furnitureTest(header)
  await readRows(file, header, (cells, line) => {
    // AHRQ's files put single quotes around padded values.
    const cell = (place = -1): string => cleanCell(cleanCell(cells[place]).replace(/^'(.*)'$/, '$1'))
    if (!cells.every(isBlank) && !isFurniture(cells)) rows.push({ line, cell })
  })
  if (isCrosswalk) {
    const columns = [icd9, icd10].toSorted((a, b) => a - b)
    return crosswalk(
      rows.map(({ cell }) => columns.map(cell)),
      icd9 < icd10,
    )
  }

  const older = icd9SystemOf(rows.map(({ cell }) => cell(icd9)).filter(Boolean))
  // Diagnoses' and procedures' CCS groups are numbered alike, and must not become one token.
  const named = /^(default)?(ccsr?|phecode)/.exec(plainName(header.cells[group!]))?.[2].toUpperCase() ?? 'GROUP'
  const groupSystem = older === 'ICD9PCS' ? `${named}PR` : named
  return rows.flatMap(({ line, cell }) => {
    const [written, target] = [cell(code), cell(group)]
    if (written && !cell(system) && !namesItsSystem(written)) {
      throw new Refusal(
        `${file.name}, line ${line}: the code's system is not given. Add a "system" column, or write codes as ICD10CM:E11.9.`,
      )
    }
    const sources = [
      written && (namesItsSystem(written) ? wholeCode(written) : mendedCode(systemName(cell(system)), written)),
      cell(icd9) && mendedCode(older, cell(icd9)),
      cell(icd10) && mendedCode('ICD10CM', cell(icd10)),
    ]
    const to = namesItsSystem(target) ? wholeCode(target) : `${groupSystem}:${target}`
    return target ? sources.filter(Boolean).map((from) => ({ from, to, title: cell(title) })) : []
  })
}

/** Of several targets the least specific wins: the shortest, then an "unspecified" ending in 9, then the first in order. */
const compareTargets = (a: Pair, b: Pair): number =>
  a.to.length - b.to.length ||
  Number(b.to.endsWith('9')) - Number(a.to.endsWith('9')) ||
  compareText(a.to, b.to) ||
  compareText(b.title, a.title)

const systemsOf = (codes: string[]): string[] => [...new Set(codes.map((code) => splitCode(code)[0]))].toSorted()

/** Of the pairs alone, so that neither the order of rows nor the spelling of the file changes it. */
export const hashOf = ({ targets }: CodeMap): string =>
  createHash('sha256').update(JSON.stringify(targets)).digest('hex').slice(0, 16)

/** Several files make one map, as when one groups ICD-9 and another ICD-10. */
export async function readCodeMap(paths: string[]): Promise<{ map: CodeMap; summary: CodeMapSummary }> {
  let pairs: Pair[] = []
  for (const path of paths) {
    const before = pairs.length
    for (const file of await findSources([path])) if (file.type === 'table') pairs = pairs.concat(await pairsIn(file))
    if (pairs.length === before) throw new Refusal(`${basename(path)} holds no map of codes. ${FORMS}`)
    const cutShort = pairs.slice(before).find(({ from }) => /^ICD9CM:\d{1,2}$/.test(from))
    if (cutShort) {
      throw new Refusal(
        `${basename(path)}: ICD-9 codes have lost their leading zeros, as ${splitCode(cutShort.from)[1]} has, which turns 038.9 (sepsis) into 389 (hearing loss). Save them as text.`,
      )
    }
  }
  const choices = [...Map.groupBy(pairs, ({ from }) => from)]
    .toSorted(([a], [b]) => compareText(a, b))
    .map(([, all]) => all.toSorted(compareTargets))
  const chosen = choices.map(([first]) => first)
  const targets = Object.fromEntries(chosen.map(({ from, to }) => [from, to]))
  return {
    map: {
      targets,
      titles: Object.fromEntries(chosen.filter(({ title }) => title).map(({ to, title }) => [to, title])),
    },
    summary: {
      codes: chosen.length,
      targets: new Set(Object.values(targets)).size,
      ambiguous: choices.filter((all) => all[0].to !== all.at(-1)!.to).length,
      from: systemsOf(Object.keys(targets)),
      to: systemsOf(Object.values(targets)),
    },
  }
}
