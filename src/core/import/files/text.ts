// A file's bytes as text with plain line ends, whatever its compression and encoding.
import { Readable, pipeline } from 'node:stream'
import { createGunzip } from 'node:zlib'
import { Refusal, errorCode } from '../../../shared/errors.ts'
import { checkExpansion } from './limits.ts'
import type { SourceFile } from './source-file.ts'

async function* plainBytes(file: SourceFile, onBytes: (count: number) => void): AsyncGenerator<Buffer> {
  const stream = await file.open()
  const chunks: AsyncIterator<Buffer> = stream[Symbol.asyncIterator]()
  try {
    const first = await chunks.next()
    async function* counted(): AsyncGenerator<Buffer> {
      for (let next = first; !next.done; next = await chunks.next()) {
        onBytes(next.value.length)
        yield next.value
      }
    }
    const isGzip = first.value?.[0] === 0x1f && first.value[1] === 0x8b
    yield* isGzip ? pipeline(Readable.from(counted()), createGunzip({ chunkSize: 65_536 }), () => undefined) : counted()
  } finally {
    stream.destroy()
  }
}

/** UTF-16 shows in the first bytes. Otherwise it is UTF-8 until a byte proves it to be Windows-1252. */
export function decoderFor([first, second]: Uint8Array): (bytes?: Uint8Array) => string {
  const isLittle = (first === 0xff && second === 0xfe) || (first > 0 && second === 0)
  const isBig = (first === 0xfe && second === 0xff) || (first === 0 && second > 0)
  let decoder =
    isLittle || isBig ? new TextDecoder(isLittle ? 'utf-16le' : 'utf-16be') : new TextDecoder('utf-8', { fatal: true })
  let lastByte: Uint8Array = new Uint8Array()
  return (bytes) => {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined })
    } catch {
      // UTF-8 may have held back the previous chunk's last byte, taking it for the start of a character.
      const heldBack = lastByte.filter((byte) => byte >= 0xc2)
      decoder = new TextDecoder('windows-1252')
      return decoder.decode(heldBack) + decoder.decode(bytes)
    } finally {
      lastByte = bytes?.subarray(-1) ?? lastByte
    }
  }
}

export async function* readText(
  file: SourceFile,
  onBytes: (count: number) => void = () => undefined,
): AsyncGenerator<string> {
  let decode: ReturnType<typeof decoderFor> | undefined
  let [held, unpacked] = ['', 0]
  const plain = (text: string): string => (text.includes('\r') ? text.replace(/\r*\n|\r/g, '\n') : text)
  try {
    for await (const bytes of plainBytes(file, onBytes)) {
      checkExpansion(file.name, file.packedBytes, (unpacked += bytes.length))
      const text = held + (decode ??= decoderFor(bytes))(bytes)
      if (text.includes('\0')) {
        throw new Refusal(`${file.name} is not a text table. Save it as CSV, or copy it again if it was one.`)
      }
      held = text.endsWith('\r') ? '\r' : '' // its line feed may open the next chunk
      yield plain(held ? text.slice(0, -1) : text)
    }
    yield plain(held + (decode?.() ?? ''))
  } catch (error) {
    if (error instanceof Refusal) throw error
    if (/^E[A-Z]+$/.test(errorCode(error))) {
      throw new Refusal(`${file.name} cannot be read (${errorCode(error)}). Check that you may open it.`)
    }
    throw new Refusal(`${file.name} is cut off, damaged or encrypted. Copy or export it again.`)
  }
}

const ENOUGH_TO_JUDGE = 1 << 16

export async function firstText(file: SourceFile): Promise<string> {
  let text = ''
  for await (const chunk of readText(file)) if ((text += chunk).length > ENOUGH_TO_JUDGE) break
  return text
}
