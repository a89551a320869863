// Which device trains, and what stands between this computer and its GPU.
import { execFile } from 'node:child_process'
import { existsSync, readFileSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import type { EngineCalls, EngineInfo } from '../shared/engine-calls.ts'
import { type Programs, startChild } from './remote.ts'

export type GpuFacts = { platform: string; architecture: string; hasCard: boolean; hasDriver: boolean }

const NVIDIA_VENDOR = '0x10de'
/** What TensorFlow.js downloads for x64; any other version is a build for the processor alone. */
const GPU_BUILD = '2.9.1'

function hasNvidiaCard(): boolean {
  const devices = '/sys/bus/pci/devices'
  return (
    existsSync(devices) &&
    readdirSync(devices).some((name) => readFileSync(join(devices, name, 'vendor'), 'utf8').trim() === NVIDIA_VENDOR)
  )
}

async function gpuFacts(): Promise<GpuFacts> {
  const listing = await promisify(execFile)('nvidia-smi', ['-L'], { timeout: 10_000, windowsHide: true }).catch(
    () => undefined,
  )
  const hasDriver = listing?.stdout.includes('GPU') ?? false
  return { platform: process.platform, architecture: process.arch, hasCard: hasDriver || hasNvidiaCard(), hasDriver }
}

export function gpuAdvice(
  { device, tensorflow }: EngineInfo,
  { platform, architecture, hasCard, hasDriver }: GpuFacts,
): string {
  if (device === 'gpu') return 'Training uses the NVIDIA GPU.'
  if (platform === 'darwin' || architecture !== 'x64') {
    return 'Training uses the processor: TensorFlow.js has no GPU build for this kind of computer.'
  }
  const needs: string[] = []
  if (!hasCard) needs.push('an NVIDIA card (none was found)')
  if (!hasDriver) needs.push("NVIDIA's driver")
  if (tensorflow !== GPU_BUILD)
    needs.push(`TensorFlow.js's own GPU build (this TensorFlow ${tensorflow} is for the processor alone)`)
  needs.push('CUDA 11.2 with cuDNN 8.1 on the library path')
  return `Training uses the processor. A GPU needs ${new Intl.ListFormat('en-GB').format(needs)}.`
}

export async function examine(programs: Programs, signal: AbortSignal): Promise<EngineInfo & { advice: string }> {
  await using engine = startChild<EngineCalls>(programs, 'engine', signal)
  const [info, facts] = await Promise.all([engine.call('describe', null), gpuFacts()])
  return { ...info, advice: gpuAdvice(info, facts) }
}
