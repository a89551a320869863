import { useState } from 'react'

/** State that outlasts the window. It goes to the browser's storage, so it must never hold a patient's values. */
export function useRemembered(key: string, initial: string): [string, (value: string) => void] {
  const [value, setValue] = useState(() => localStorage.getItem(key) ?? initial)
  const remember = (next: string): void => {
    localStorage.setItem(key, next)
    setValue(next)
  }
  return [value, remember]
}
