import type { Parts } from './parts.ts'

export class Models {
  readonly parts: Parts

  constructor(parts: Parts) {
    this.parts = parts
  }
}
