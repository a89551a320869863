// Streams the rows below a table's header, each with its line number.
import { Readable } from 'node:stream'
import Papa from 'papaparse'
import { Refusal } from '../../shared/errors.ts'
import type { Header } from './header.ts'
import type { SourceFile } from './sources.ts'
import { readText } from './text.ts'

/** Far above any real row. Beyond it, a quote was left open and is swallowing the file. */
const LONGEST_ROW = 4_000_000

async function* below(lines: number, chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let left = lines
  for await (let chunk of chunks) {
    for (; left > 0 && chunk; left--) {
      const end = chunk.indexOf('\n')
      chunk = end < 0 ? '' : chunk.slice(end + 1)
      if (end < 0) break
    }
    if (chunk) yield chunk
  }
}

function lineBreaks(cells: string[]): number {
  let count = 0
  for (const cell of cells) for (let at = cell.indexOf('\n'); at >= 0; at = cell.indexOf('\n', at + 1)) count++
  return count
}

export async function readRows(
  file: SourceFile,
  { separator, linesAbove }: Header,
  onRow: (cells: string[], line: number) => void,
  onBytes?: (count: number) => void,
): Promise<void> {
  const text = Readable.from(below(linesAbove + 1, readText(file, onBytes)))
  let [line, unparsed, hasQuotes] = [linesAbove + 2, 0, false]
  const badQuote = (): Refusal =>
    new Refusal(
      `${file.name}, line ${line}: a quoted cell is not closed properly. Mend the quotes, or export the file again.`,
    )

  try {
    await new Promise<void>((resolve, reject) => {
      text.on('data', (chunk: string) => {
        unparsed += chunk.length
        hasQuotes ||= chunk.includes('"')
      })
      Papa.parse<string[]>(text, {
        delimiter: separator,
        newline: '\n',
        chunk({ data, errors }) {
          // An error on the unfinished row after `data` is judged when the rest of that row has come.
          const firstBad = errors.find(({ type }) => type === 'Quotes')?.row
          for (let row = 0; row < data.length; row++) {
            if (row === firstBad) throw badQuote()
            onRow(data[row], line)
            line += hasQuotes ? 1 + lineBreaks(data[row]) : 1
          }
          if (data.length > 0) unparsed = 0
          if (unparsed > LONGEST_ROW) throw badQuote()
        },
        complete: () => resolve(),
        error: reject,
      })
    })
  } finally {
    text.on('error', () => undefined).destroy()
  }
}
