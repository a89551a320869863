// TensorFlow's errors, in words that a researcher can act on.

export const NO_MEMORY =
  'The model does not fit in memory, even for a few patients at a time. Close other programs, or choose a smaller model or fewer tokens.'

export const isOutOfMemory = (error: unknown): boolean =>
  /OOM when allocating|RESOURCE_EXHAUSTED|out of memory|Dst tensor is not initialized/i.test(String(error))

const OF_THE_GPU = /CUDA|cuBLAS|cuDNN|Blas \w+ launch|StreamExecutor|GPU sync/i
const PREAMBLE = /^(Error: )?(Session fail to run with error: )?(\s*\(\d+\) \w+: )?/

/** Any other error comes back as it is. */
export function explained(error: unknown): unknown {
  if (isOutOfMemory(error)) return new Error(NO_MEMORY, { cause: error })
  // TensorFlow's first line often only counts the errors that follow.
  const lines = String(error).split('\n')
  const reason = lines
    .find((line) => OF_THE_GPU.test(line))
    ?.replace(PREAMBLE, '')
    .trim()
  if (!reason) return error
  return new Error(
    `The GPU failed (${reason}). Another program may be using it, or its driver and libraries may not match.`,
    { cause: error },
  )
}
