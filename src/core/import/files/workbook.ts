// An Excel workbook as one table for each sheet that has cells.
import { buffer } from 'node:stream/consumers'
import readWorkbook from 'read-excel-file/node'
import { Refusal } from '../../../shared/errors.ts'
import { sum } from '../../arrays.ts'
import { LIMITS, megabytes } from './limits.ts'
import { type SourceFile, cellText } from './source-file.ts'
import { zipEntries } from './zip.ts'

export async function worksheets(book: SourceFile): Promise<SourceFile[]> {
  const tooLarge = new Refusal(
    `${book.name} holds over ${megabytes(LIMITS.inMemory)} of cells. Save its sheets as CSV, and import those.`,
  )
  if (book.bytes > LIMITS.inMemory) throw tooLarge
  const bytes = await buffer(await book.open())
  if (sum((await zipEntries(book.name, bytes, book.packedBytes)).map((entry) => entry.bytes)) > LIMITS.inMemory)
    throw tooLarge

  const all = await readWorkbook(bytes).catch(() => {
    throw new Refusal(`${book.name} is not a workbook that can be read. Save it again as .xlsx or CSV.`)
  })
  const sheets = all.filter(({ data }) => data.length > 0)
  return sheets.map(({ sheet, data }) => ({
    ...book,
    ...(sheets.length > 1 && {
      name: `${book.name} [${sheet}]`,
      stem: sheet.toLowerCase(),
      bytes: book.bytes / sheets.length,
    }),
    grid: {
      firstRows: async (count) => data.slice(0, count).map((row) => row.map(cellText)),
      async read(_wanted, onRow, onShare) {
        data.forEach((row, at) => onRow(row.map(cellText), at + 1))
        onShare(1)
      },
    },
  }))
}
