// Where the map's points fall on the canvas, and the drawing of them.
import type { Layer } from './colouring.ts'
import { type Dots, type Placer, plot } from './pixels.ts'

/** `x` and `y` are the map's point at the middle of the canvas. At a `zoom` of 1 the whole map fits. */
export type View = { x: number; y: number; zoom: number }
export type Size = { width: number; height: number }
export type Marks = { matches?: number[]; picked?: number; neighbours: number[] }
export type Scene = { points: Float32Array; view: View; size: Size }

export const WHOLE: View = { x: 0, y: 0, zoom: 1 }
const MOST_ZOOM = 200
const MARGIN = 12
/** Beyond this many, dots are plotted as squares of pixels. */
const MOST_ROUND = 2000
const MOST_LABELLED = 60
const INK = '#7b8782'

/** Centred, with the longer side running from −1 to 1. */
export function fitted(points: Float32Array): Float32Array {
  const ends = [0, 1].map((axis) => {
    const sorted = points.filter((_, at) => at % 2 === axis).toSorted()
    return [sorted[0], sorted.at(-1)!]
  })
  const half = Math.max(...ends.map(([low, high]) => high - low)) / 2 || 1
  return points.map((value, at) => (value - (ends[at % 2][0] + ends[at % 2][1]) / 2) / half)
}

const scaleOf = ({ zoom }: View, { width, height }: Size): number =>
  zoom * Math.max(1, Math.min(width, height) / 2 - MARGIN)

const within = (value: number, low: number, high: number): number => Math.min(high, Math.max(low, value))

/** Dragged by so many pixels, but never off the canvas. */
export function moved(view: View, size: Size, dx: number, dy: number): View {
  const scale = scaleOf(view, size)
  return { ...view, x: within(view.x - dx / scale, -1, 1), y: within(view.y - dy / scale, -1, 1) }
}

/** The point that lies `dx`, `dy` pixels from the middle stays where it is. */
export function zoomed(view: View, size: Size, factor: number, dx = 0, dy = 0): View {
  const zoom = within(view.zoom * factor, 1, MOST_ZOOM)
  return moved({ ...view, zoom }, size, dx * (1 - zoom / view.zoom), dy * (1 - zoom / view.zoom))
}

function placer({ points, view, size }: Scene): Placer {
  const scale = scaleOf(view, size)
  return {
    xOf: (row) => size.width / 2 + (points[2 * row] - view.x) * scale,
    yOf: (row) => size.height / 2 + (points[2 * row + 1] - view.y) * scale,
  }
}

/** The nearest point within reach of a pointer. */
export function rowAt(scene: Scene, x: number, y: number): number | undefined {
  const { xOf, yOf } = placer(scene)
  let [nearest, least]: [number | undefined, number] = [undefined, 10 ** 2]
  for (let row = 0; row < scene.points.length / 2; row++) {
    const squared = (xOf(row) - x) ** 2 + (yOf(row) - y) ** 2
    if (squared < least) [nearest, least] = [row, squared]
  }
  return nearest
}

export function paint(
  pen: CanvasRenderingContext2D,
  scene: Scene,
  layers: Layer[],
  marks: Marks,
  labelOf: (row: number) => string,
): void {
  const { xOf, yOf } = placer(scene)
  const { width, height } = scene.size
  const isInView = (row: number): boolean => xOf(row) > 0 && xOf(row) < width && yOf(row) > 0 && yOf(row) < height
  const inView = layers.map(({ colour, rows }) => ({ colour, rows: rows.filter(isInView) }))
  const count = inView.reduce((total, { rows }) => total + rows.length, 0)
  const radius = within(0.22 * Math.sqrt((width * height) / count), 1, 4.5)
  const circle = (row: number, size: number): void => {
    pen.beginPath()
    pen.arc(xOf(row), yOf(row), size, 0, 2 * Math.PI)
  }
  const matches = new Set(marks.matches)
  const faded = inView.map(({ colour, rows }): Dots => ({ colour, rows, radius, opacity: marks.matches ? 0.18 : 0.9 }))
  const found = inView.map(({ colour, rows }): Dots => ({
    colour,
    rows: matches.size > 0 ? rows.filter((row) => matches.has(row)) : [],
    radius: matches.size > MOST_ROUND ? radius : radius + 1.5,
    opacity: 1,
  }))
  const square = [
    ...(count > MOST_ROUND ? faded : []),
    ...(matches.size > MOST_ROUND && count > MOST_ROUND ? found : []),
  ]
  plot(pen, square, { xOf, yOf })
  for (const dots of [...faded, ...found].filter((each) => !square.includes(each))) {
    Object.assign(pen, { fillStyle: dots.colour, globalAlpha: dots.opacity })
    for (const row of dots.rows) {
      circle(row, dots.radius)
      pen.fill()
    }
  }

  Object.assign(pen, { globalAlpha: 1, fillStyle: INK, font: '11px "Inter Variable"' })
  for (const row of count <= MOST_LABELLED ? inView.flatMap(({ rows }) => rows) : [])
    pen.fillText(labelOf(row), xOf(row) + radius + 4, yOf(row) + 4)
  for (const row of marks.picked === undefined ? [] : [...marks.neighbours, marks.picked]) {
    circle(row, radius + (row === marks.picked ? 6 : 2.5))
    // Dark within light, so that it shows on either background.
    for (const [strokeStyle, lineWidth] of [
      ['white', 3],
      ['#14191b', 1.25],
    ] as const)
      Object.assign(pen, { strokeStyle, lineWidth: row === marks.picked ? 2 * lineWidth : lineWidth }).stroke()
  }
}
