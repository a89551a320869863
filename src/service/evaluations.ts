import type { Parts } from './parts.ts'

export class Evaluations {
  readonly parts: Parts

  constructor(parts: Parts) {
    this.parts = parts
  }
}
