import type { Parts } from './parts.ts'

export class Audits {
  readonly parts: Parts

  constructor(parts: Parts) {
    this.parts = parts
  }
}
