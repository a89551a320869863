// Tens of thousands of dots, written straight into pixels. Drawing each as a shape is too slow to drag without a GPU.
import type { Layer } from './colouring.ts'

const known = new Map<string, Uint8ClampedArray>()

function pixelOf(colour: string, opacity: number): number {
  if (!known.has(colour)) {
    const pen = Object.assign(new OffscreenCanvas(1, 1).getContext('2d')!, { fillStyle: colour })
    pen.fillRect(0, 0, 1, 1)
    known.set(colour, pen.getImageData(0, 0, 1, 1).data)
  }
  return new Uint32Array(known.get(colour)!.with(3, 255 * opacity).buffer)[0]
}

export type Dots = Pick<Layer, 'colour' | 'rows'> & { opacity: number; radius: number }
export type Placer = Record<'xOf' | 'yOf', (row: number) => number>

/** Replaces the whole canvas. Each dot is a square. */
export function plot(pen: CanvasRenderingContext2D, layers: Dots[], { xOf, yOf }: Placer): void {
  const [{ width, height }, scale] = [pen.canvas, pen.getTransform().a]
  const image = new ImageData(width, height)
  const pixels = new Uint32Array(image.data.buffer)
  for (const { colour, rows, opacity, radius } of layers) {
    const [pixel, side] = [pixelOf(colour, opacity), Math.round(2 * radius * scale)]
    for (const row of rows) {
      const left = Math.round(xOf(row) * scale - side / 2)
      const top = Math.round(yOf(row) * scale - side / 2)
      for (let y = Math.max(0, top); y < Math.min(height, top + side); y++) {
        for (let x = Math.max(0, left); x < Math.min(width, left + side); x++) pixels[y * width + x] = pixel
      }
    }
  }
  pen.putImageData(image, 0, 0)
}
