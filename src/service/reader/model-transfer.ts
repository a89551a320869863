// Copies encoders out of the workspace and into it. A large one takes seconds, which the window must not wait for.
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmSync,
  rmdirSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { bertConfig, vocabularyText } from '../../core/hugging-face.ts'
import type { ModelCard } from '../../core/model-files.ts'
import { MODEL_FILE, readPortableCard, readPortableWeights, writePortableModel } from '../../core/portable-model.ts'
import { readTensorFile, writeTensorFile } from '../../core/tensor-file.ts'
import { Refusal, errorCode } from '../../shared/errors.ts'
import type { Encoder } from '../../shared/origin.ts'

/** The folder appears whole or not at all, and never replaces anything. */
export function exportEncoder({ encoder, folder }: { encoder: Encoder; folder: string }): void {
  if (existsSync(folder) && (!statSync(folder).isDirectory() || readdirSync(folder).length > 0))
    throw new Refusal(`${folder} already exists. Give the name of a new folder for the model's files.`)
  const { tensors, details: card } = readTensorFile<ModelCard>(encoder.path)
  let unfinished: string
  try {
    mkdirSync(dirname(folder), { recursive: true })
    unfinished = mkdtempSync(`${folder}.part-`)
  } catch (error) {
    if (errorCode(error) === 'ENOSPC') throw error
    throw new Refusal(`${folder} cannot be made (${errorCode(error)}). Choose a place that you may write to.`)
  }
  try {
    writePortableModel(join(unfinished, MODEL_FILE), { card, origin: encoder.origin }, tensors)
    writeFileSync(join(unfinished, 'config.json'), `${JSON.stringify(bertConfig(card), null, 2)}\n`, { flush: true })
    writeFileSync(join(unfinished, 'vocab.txt'), vocabularyText(card), { flush: true })
    if (existsSync(folder)) rmdirSync(folder)
    renameSync(unfinished, folder)
  } finally {
    rmSync(unfinished, { recursive: true, force: true })
  }
}

export function copyCheckedModel({
  from,
  to,
  shapes,
}: {
  from: string
  to: string
  shapes: Record<string, number[]>
}): void {
  writeTensorFile(to, readPortableWeights(from, shapes), readPortableCard(from).card)
}
