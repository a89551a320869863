// TensorFlow's errors, in words that a researcher can act on.

export const NO_MEMORY =
  'The model does not fit in memory, even for a few patients at a time. Close other programs, or choose a smaller model or fewer tokens.'

export const isOutOfMemory = (error: unknown): boolean =>
  /OOM when allocating|RESOURCE_EXHAUSTED|out of memory|Dst tensor is not initialized/i.test(String(error))

/** Any other error comes back as it is. */
export function explained(error: unknown): unknown {
  if (isOutOfMemory(error)) return new Error(NO_MEMORY, { cause: error })
  if (!/CUDA|cuBLAS|cuDNN|Blas \w+ launch|StreamExecutor|GPU sync/i.test(String(error))) return error
  const reason = (error as Error).message.split('\n')[0]
  return new Error(
    `The GPU failed (${reason}). Another program may be using it, or its driver and libraries may not match.`,
    { cause: error },
  )
}
