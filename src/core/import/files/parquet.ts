// A Parquet file as a table, one row group at a time.
import { buffer } from 'node:stream/consumers'
import {
  type AsyncBuffer,
  type FileMetaData,
  asyncBufferFromFile,
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
} from 'hyparquet'
import { compressors } from 'hyparquet-compressors'
import { isoDate } from '../../../shared/days.ts'
import { Refusal } from '../../../shared/errors.ts'
import { LIMITS, megabytes } from './limits.ts'
import { type Grid, type SourceFile, cellText } from './source-file.ts'

type Opened = { file: AsyncBuffer; metadata: FileMetaData; names: string[] }

/** Only the day of a timestamp is needed, and the same days recur. */
const dates = new Map<number, string>()
function dateOf(day: number): string {
  if (!dates.has(day)) dates.set(day, Math.abs(day) < 1e6 ? isoDate(day) : 'out of range')
  return dates.get(day)!
}
const dateIn =
  (ticksPerDay: bigint) =>
  (ticks: bigint): string =>
    dateOf(Number(ticks / ticksPerDay) - (ticks % ticksPerDay < 0n ? 1 : 0))

const parsers = {
  dateFromDays: dateOf,
  timestampFromMilliseconds: dateIn(86_400_000n),
  timestampFromMicroseconds: dateIn(86_400_000_000n),
  timestampFromNanoseconds: dateIn(86_400_000_000_000n),
}

async function whole({ name, bytes, open }: SourceFile): Promise<ArrayBuffer> {
  if (bytes > LIMITS.inMemory)
    throw new Refusal(
      `${name} is over ${megabytes(LIMITS.inMemory)}, too large to read inside an archive. Unpack the archive first.`,
    )
  return new Uint8Array(await buffer(await open())).buffer
}

/** `path` is absent inside an archive. */
export function parquetGrid(source: SourceFile, path?: string): Grid {
  const readable = <T>(work: Promise<T>): Promise<T> =>
    work.catch((error: unknown) => {
      throw error instanceof Refusal
        ? error
        : new Refusal(`${source.name} is cut off or is not a Parquet file. Copy or export it again.`)
    })

  async function open(): Promise<Opened> {
    const file = path ? await asyncBufferFromFile(path) : await whole(source)
    const metadata = await parquetMetadataAsync(file)
    if (metadata.row_groups.some((group) => group.num_rows > LIMITS.rowGroup)) {
      throw new Refusal(
        `${source.name} has a row group of over ${LIMITS.rowGroup / 1e6} million rows. Export it with smaller row groups.`,
      )
    }
    return { file, metadata, names: parquetSchema(metadata).children.map(({ element }) => element.name) }
  }

  async function column(
    { file, metadata }: Opened,
    name: string,
    rowStart: number,
    rowEnd: number,
  ): Promise<unknown[]> {
    const values: unknown[] = []
    const onChunk = ({ columnData, rowStart: first }: { columnData: ArrayLike<unknown>; rowStart: number }): void => {
      for (let at = Math.max(0, rowStart - first); at < columnData.length && first + at < rowEnd; at++)
        values[first + at - rowStart] = columnData[at]
    }
    await readable(parquetRead({ file, metadata, columns: [name], rowStart, rowEnd, compressors, parsers, onChunk }))
    return values
  }

  return {
    async firstRows(count) {
      const opened = await readable(open())
      const end = Math.min(count - 1, Number(opened.metadata.num_rows))
      const columns = end > 0 ? await Promise.all(opened.names.map((name) => column(opened, name, 0, end))) : []
      return [opened.names, ...Array.from({ length: end }, (_, row) => columns.map((values) => cellText(values[row])))]
    },

    async read(wanted, onRow, onShare) {
      const opened = await readable(open())
      const places = wanted ?? [...opened.names.keys()]
      let start = 0
      for (const group of opened.metadata.row_groups) {
        const end = start + Number(group.num_rows)
        const columns = await Promise.all(places.map((place) => column(opened, opened.names[place], start, end)))
        const cells = opened.names.map(() => '')
        for (let row = 0; row < end - start; row++) {
          for (let at = 0; at < places.length; at++) cells[places[at]] = cellText(columns[at][row])
          onRow(cells, start + row + 2)
        }
        onShare((end - start) / Number(opened.metadata.num_rows))
        start = end
      }
    },
  }
}
