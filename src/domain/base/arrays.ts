export function indices(count: number): number[] {
  const all: number[] = []
  for (let index = 0; index + 1 <= count; index++) all.push(index)
  return all
}

/** Unlike d3's, which is only for counts, it lets a NaN show in the total. */
export function sum(values: Iterable<number>): number {
  let total = 0
  for (const value of values) total += value
  return total
}

/** By UTF-16 unit, so that no locale changes a stored order. */
export const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0)

/** How many of the ascending `values` are below `target`. */
export function countBelow(values: ArrayLike<number>, target: number): number {
  let low = 0
  let high = values.length
  while (low < high) {
    const middle = (low + high) >>> 1
    if (values[middle] < target) low = middle + 1
    else high = middle
  }
  return low
}

/** As `sort`, but far quicker where few items are out of place, or there are few at all. */
export function sortNearlySorted<T>(items: T[], compare: (a: T, b: T) => number): T[] {
  let movesLeft = 16 * items.length
  for (let next = 1; next < items.length; next++) {
    const item = items[next]
    let at = next
    for (; at > 0 && compare(items[at - 1], item) > 0; at--) items[at] = items[at - 1]
    items[at] = item
    movesLeft -= next - at
    // oxlint-disable-next-line unicorn/no-array-sort
    if (movesLeft < 0) return items.sort(compare)
  }
  return items
}

/** A list of integers that grows without becoming millions of JavaScript values. */
export class IntList {
  private values = new Int32Array(1024)
  length = 0

  push(value: number): void {
    if (this.length === this.values.length) {
      const larger = new Int32Array(2 * this.length)
      larger.set(this.values)
      this.values = larger
    }
    this.values[this.length++] = value
  }

  view(from = 0, to = this.length): Int32Array {
    return this.values.subarray(from, to)
  }
}

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let total = 0
  for (let at = 0; at < a.length; at++) total += a[at] * b[at]
  return total
}
