import type { Parts } from './parts.ts'

export class Patients {
  readonly parts: Parts

  constructor(parts: Parts) {
    this.parts = parts
  }
}
