// A Debian system with only the essential packages and those asked for, copied from this computer's own.
import {
  chownSync,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  symlinkSync,
  writeFileSync,
  chmodSync,
} from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { run } from '../setup/steps.mjs'

export const USER = { id: 1000, name: 'researcher', home: '/home/researcher' }

const DPKG = '/var/lib/dpkg'
const NOT_NEEDED = /^\/usr\/share\/(doc|man|locale|icons)\//

const field = (entry: string, name: string): string => new RegExp(`^${name}: (.*)$`, 'm').exec(entry)?.[1] ?? ''
const nameIn = (relation: string): string => relation.trim().split(/[ :(]/)[0]

/** dpkg's entries for the packages that `relations` (a Depends line) needs. */
function packagesFor(relations: string): string[] {
  const installed = readFileSync(join(DPKG, 'status'), 'utf8')
    .split('\n\n')
    .filter((entry) => field(entry, 'Status').endsWith('ok installed'))
  const provider = (name: string): string | undefined =>
    installed.find((entry) => field(entry, 'Package') === name) ??
    installed.find((entry) => field(entry, 'Provides').split(',').map(nameIn).includes(name))
  const needed = new Set(installed.filter((entry) => field(entry, 'Essential') === 'yes'))
  const add = (line: string): void => {
    for (const choices of line.split(',').filter((each) => each.trim())) {
      const entry = choices.split('|').map(nameIn).map(provider).find(Boolean)
      if (!entry) throw new Error(`This computer lacks ${choices.trim()}. Install it, and try again.`)
      needed.add(entry)
    }
  }
  add(relations)
  for (const entry of needed) add(`${field(entry, 'Depends')},${field(entry, 'Pre-Depends')}`)
  return [...needed]
}

function copyInto(root: string, path: string): void {
  const kind = lstatSync(path, { throwIfNoEntry: false })
  if (!kind || kind.isDirectory() || NOT_NEEDED.test(path)) return
  const target = join(root, realpathSync(dirname(path)), basename(path))
  if (lstatSync(target, { throwIfNoEntry: false })) return
  mkdirSync(dirname(target), { recursive: true })
  if (kind.isSymbolicLink()) symlinkSync(readlinkSync(path), target)
  else copyFileSync(path, target)
}

export function makeBareSystem(root: string, depends: string): void {
  // `mount` is for getting in, and any desktop has xz and a font.
  const entries = packagesFor(`${depends}, mount, xz-utils, fonts-dejavu-core`)
  for (const folder of ['proc', 'sys', 'dev', 'old', 'opt', 'media', 'tmp/.X11-unix', `${DPKG}/updates`, USER.home])
    mkdirSync(join(root, folder), { recursive: true })
  for (const path of ['/bin', '/sbin', '/lib', '/lib64', join(DPKG, 'info', 'format')]) copyInto(root, path)
  for (const entry of entries) {
    const names = [field(entry, 'Package'), `${field(entry, 'Package')}:${field(entry, 'Architecture')}`]
    const list = names.map((name) => join(DPKG, 'info', `${name}.list`)).find(existsSync)!
    for (const path of [list, ...readFileSync(list, 'utf8').split('\n').filter(Boolean)]) copyInto(root, path)
  }
  writeFileSync(join(root, DPKG, 'status'), `${entries.join('\n\n')}\n\n`)
  writeFileSync(
    join(root, 'etc/passwd'),
    `root:x:0:0::/:/bin/sh\n${USER.name}:x:${USER.id}:${USER.id}::${USER.home}:/bin/sh\n`,
  )
  writeFileSync(join(root, 'etc/group'), `root:x:0:\n${USER.name}:x:${USER.id}:\n`)
  run('chmod', ['755', root])
  chmodSync(join(root, 'tmp'), 0o1777)
  chownSync(join(root, USER.home), USER.id, USER.id)
}

// Not chroot: a process inside one may not make the namespaces of Chromium's sandbox.
const ENTER = `set -e
root=$1 media=$2; shift 2
mount --bind "$root" "$root"; cd "$root"
mount -t proc proc proc; mount -t sysfs -o ro sysfs sys
mount --rbind /dev dev; mount -t tmpfs tmpfs dev/shm
mount --bind -o ro "$media" media
[ ! -d /tmp/.X11-unix ] || mount --bind /tmp/.X11-unix tmp/.X11-unix
pivot_root . old; umount -l /old; cd ${USER.home}
exec "$@"`

export type Place = { root: string; media: string; display: string }

/** The command line that runs `command` in that system, with no network and none of this computer's files. */
export function inside({ root, media, display }: Place, who: 'root' | 'user', command: string[]): string[] {
  const namespaces = ['unshare', '--mount', '--net', '--pid', '--fork', '--kill-child']
  const asUser =
    who === 'user' ? ['setpriv', `--reuid=${USER.id}`, `--regid=${USER.id}`, '--clear-groups', '--pdeathsig=keep'] : []
  const environment = ['env', '-i', 'PATH=/usr/sbin:/usr/bin:/sbin:/bin', `HOME=${USER.home}`, `DISPLAY=${display}`]
  return [...namespaces, 'sh', '-c', ENTER, 'enter', root, media, ...asUser, ...environment, ...command]
}
