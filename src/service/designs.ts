import type { Parts } from './parts.ts'

export class Designs {
  readonly parts: Parts

  constructor(parts: Parts) {
    this.parts = parts
  }
}
