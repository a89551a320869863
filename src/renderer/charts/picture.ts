// Turns part of the page into a picture that stands alone: its SVG and canvases, its text and its rules, always in
// the light colours, since the picture is bound for paper.
const SVG = 'http://www.w3.org/2000/svg'
const MARGIN = 16
const PNG_SCALE = 3
const LONGEST_PNG_SIDE = 16_000
const PAINT = ['fill', 'fill-opacity', 'stroke', 'stroke-width', 'stroke-opacity', 'stroke-dasharray', 'opacity']
const TYPE = ['font-family', 'font-size', 'font-weight', 'text-anchor', 'dominant-baseline']

export type Picture = { svg: string; width: number; height: number }

function made(name: string, attributes: Record<string, string | number>, text?: string): Element {
  const element = document.createElementNS(SVG, name)
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value))
  if (text) element.textContent = text
  return element
}

/** A copy that needs no style sheet. */
function painted(svg: SVGSVGElement): Element {
  const copy = svg.cloneNode(true) as Element
  const copies = [copy, ...copy.querySelectorAll('*')]
  for (const [at, element] of [svg, ...svg.querySelectorAll('*')].entries()) {
    const style = getComputedStyle(element)
    for (const name of ['class', 'style', 'tabindex']) copies[at].removeAttribute(name)
    for (const name of element instanceof SVGTextContentElement ? [...PAINT, ...TYPE] : PAINT)
      copies[at].setAttribute(name, style.getPropertyValue(name))
  }
  return copy
}

/** One `text` for each line that the page broke the node into. */
function linesOf(node: Text): Element[] {
  const style = getComputedStyle(node.parentElement!)
  const range = document.createRange()
  const lines: { box: DOMRect; right: number; text: string }[] = []
  for (const { 0: word, index } of node.data.matchAll(/[^\s-]+-*|-+/g)) {
    range.setStart(node, index)
    range.setEnd(node, index + word.length)
    const [box, last] = [range.getClientRects()[0], lines.at(-1)]
    if (!box) continue
    if (last?.box.top !== box.top) lines.push({ box, right: box.right, text: word })
    else
      Object.assign(last, { right: box.right, text: last.text + (/\s/.test(node.data[index - 1]) ? ' ' : '') + word })
  }
  const type = Object.fromEntries(TYPE.slice(0, 3).map((name) => [name, style.getPropertyValue(name)]))
  // Whatever font the reader has, each line keeps the width that it had here.
  return lines.map(({ box, right, text }) => {
    const place = { x: box.left, y: box.top + box.height * 0.8, textLength: right - box.left }
    return made('text', { ...type, ...place, lengthAdjust: 'spacingAndGlyphs', fill: style.color }, text)
  })
}

/** An element's background, and its frame or the rule along its top or left. */
function boxOf(element: Element): Element[] {
  const [style, { x, y, width, height }] = [getComputedStyle(element), element.getBoundingClientRect()]
  const [hasTop, hasLeft] = [style.borderTopWidth, style.borderLeftWidth].map((size) => parseFloat(size) > 0)
  const box = { x, y, width, height, rx: parseFloat(style.borderTopLeftRadius) }
  const shapes =
    style.backgroundColor === 'rgba(0, 0, 0, 0)' ? [] : [made('rect', { ...box, fill: style.backgroundColor })]
  if (hasTop && hasLeft) shapes.push(made('rect', { ...box, fill: 'none', stroke: style.borderTopColor }))
  else if (hasTop) shapes.push(made('path', { d: `M${x} ${y}h${width}`, stroke: style.borderTopColor }))
  else if (hasLeft) shapes.push(made('path', { d: `M${x} ${y}v${height}`, stroke: style.borderLeftColor }))
  return shapes
}

function shapesOf(node: Node): Element[] {
  if (node instanceof Text) return linesOf(node)
  if (!(node instanceof Element) || node.matches('.export, .recharts-tooltip-wrapper') || !node.checkVisibility())
    return []
  const { x, y, width, height } = node.getBoundingClientRect()
  if (node instanceof HTMLCanvasElement) return [made('image', { x, y, width, height, href: node.toDataURL() })]
  if (node instanceof SVGSVGElement) {
    const copy = painted(node)
    for (const [name, value] of Object.entries({ x, y, width, height })) copy.setAttribute(name, String(value))
    return [copy]
  }
  return [...boxOf(node), ...[...node.childNodes].flatMap(shapesOf)]
}

export function pictureOf(part: HTMLElement): Picture {
  part.classList.add('on-paper')
  try {
    const box = part.getBoundingClientRect()
    const [width, height] = [part.scrollWidth + 2 * MARGIN, part.scrollHeight + 2 * MARGIN]
    const corner = { x: box.x - MARGIN, y: box.y - MARGIN }
    const svg = made('svg', { width, height, viewBox: `${corner.x} ${corner.y} ${width} ${height}` })
    svg.append(made('rect', { ...corner, width, height, fill: 'white' }), ...shapesOf(part))
    return { svg: new XMLSerializer().serializeToString(svg), width, height }
  } finally {
    part.classList.remove('on-paper')
  }
}

export async function pngOf({ svg, width, height }: Picture): Promise<Uint8Array<ArrayBuffer>> {
  const image = new Image()
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`
  await image.decode()
  const scale = Math.min(PNG_SCALE, LONGEST_PNG_SIDE / Math.max(width, height))
  const canvas = new OffscreenCanvas(Math.floor(width * scale), Math.floor(height * scale))
  canvas.getContext('2d')!.drawImage(image, 0, 0, canvas.width, canvas.height)
  return new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer())
}
