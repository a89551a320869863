// Has strace list every address that a program, or anything that it starts, tries to reach.
import { readFileSync } from 'node:fs'

export const traced = (log: string, command: string[]): string[] => [
  'strace',
  '--follow-forks',
  '--seccomp-bpf',
  '--quiet=all',
  // No data, so that the log holds nothing but addresses.
  '--string-limit=0',
  '--trace=connect,sendto,sendmsg,sendmmsg',
  '--output-append-mode',
  `--output=${log}`,
  ...command,
]

/** A name look-up shows here too, as a call to port 53 or to the system's resolver. */
export const networkCalls = (log: string): string[] =>
  readFileSync(log, 'utf8')
    .split('\n')
    .filter((line) => /sa_family=AF_INET|io\.systemd\.Resolve|avahi-daemon/.test(line))
