// Named arrays on disk, as safetensors: a length, a JSON header, then the arrays' little-endian bytes.
import { closeSync, fstatSync, fsyncSync, openSync, readSync, renameSync, rmSync, writeFileSync } from 'node:fs'

export type HostTensor = { shape: number[]; data: Float32Array | Int32Array | Float64Array }
export type HostTensors = Record<string, HostTensor>

const ARRAYS = { F32: Float32Array, I32: Int32Array, F64: Float64Array }
type Entry = { dtype: keyof typeof ARRAYS; shape: number[]; data_offsets: [number, number] }

const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength)

/** All or nothing: until the last byte is on the disk, the file keeps what it had. */
export function writeTensorFile(path: string, tensors: HostTensors, details: unknown): void {
  const header: Record<string, unknown> = { __metadata__: { format: 'pt', espalier: JSON.stringify(details) } }
  let offset = 0
  for (const [name, { shape, data }] of Object.entries(tensors)) {
    const dtype = data instanceof Float32Array ? 'F32' : data instanceof Int32Array ? 'I32' : 'F64'
    header[name] = { dtype, shape, data_offsets: [offset, (offset += data.byteLength)] } satisfies Entry
  }
  const json = Buffer.from(JSON.stringify(header))
  const head = Buffer.alloc(8 + 8 * Math.ceil(json.length / 8), ' ')
  head.writeBigUInt64LE(BigInt(head.length - 8))
  json.copy(head, 8)

  const unfinished = `${path}.${process.pid}.part`
  try {
    const file = openSync(unfinished, 'w', 0o600)
    try {
      for (const part of [head, ...Object.values(tensors).map(({ data }) => bytesOf(data))]) writeFileSync(file, part)
      fsyncSync(file)
    } finally {
      closeSync(file)
    }
    renameSync(unfinished, path)
  } finally {
    rmSync(unfinished, { force: true })
  }
}

/** `wanted` picks the tensors to load. */
export function readTensorFile<Details>(
  path: string,
  wanted: (name: string) => boolean = () => true,
): { tensors: HostTensors; details: Details } {
  const file = openSync(path, 'r')
  const damaged = (): Error => new Error(`${path} is damaged. Restore it from a backup, or train again.`)
  const read = (position: number, length: number): ArrayBuffer => {
    if (!(position + length <= fstatSync(file).size)) throw damaged()
    const bytes = new Uint8Array(length)
    for (let done = 0; done < length;) done += readSync(file, bytes, done, length - done, position + done)
    return bytes.buffer
  }
  try {
    const headerLength = Number(new DataView(read(0, 8)).getBigUint64(0, true))
    const { __metadata__: metadata, ...entries } = JSON.parse(Buffer.from(read(8, headerLength)).toString())
    const tensors: HostTensors = {}
    for (const [name, { dtype, shape, data_offsets: offsets }] of Object.entries<Entry>(entries)) {
      if (!wanted(name)) continue
      tensors[name] = { shape, data: new ARRAYS[dtype](read(8 + headerLength + offsets[0], offsets[1] - offsets[0])) }
    }
    return { tensors, details: JSON.parse(metadata?.espalier ?? 'null') }
  } catch (error) {
    throw error instanceof SyntaxError ? damaged() : error
  } finally {
    closeSync(file)
  }
}
