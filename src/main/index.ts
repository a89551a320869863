// The Electron shell: opens the workspace and the window, and closes them in order.
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { type BrowserWindow, app, dialog } from 'electron'
import { Service } from '../service/service.ts'
import { defaultWorkspace } from '../service/workspace.ts'
import { toFailure } from '../shared/errors.ts'
import { serveBundle, stayOffline } from './offline.ts'
import { relayCalls } from './relay.ts'
import { createWindow } from './window.ts'

function openWorkspace(window: () => BrowserWindow): Service {
  const { workspace } = parseArgs({
    args: process.argv.slice(1),
    options: { workspace: { type: 'string' } },
    strict: false,
  }).values
  // The engine needs plain Node: inside Electron, TensorFlow is slower and is killed by large allocations.
  const node = process.env.ESPALIER_NODE
  if (!node) throw new Error('Start Espalier with "npm start", which sets up what it needs.')
  const folder = typeof workspace === 'string' ? workspace : defaultWorkspace()
  return new Service(folder, { node, folder: import.meta.dirname }, (name, event) => {
    if (!window().isDestroyed()) window().webContents.send('event', name, event)
  })
}

function start(): void {
  const built = join(import.meta.dirname, '..')
  const service = openWorkspace(() => window)
  serveBundle(join(built, 'renderer'))
  const window = createWindow(built)
  relayCalls(window, service)

  app.on('window-all-closed', () => app.quit())
  app.once('will-quit', (event) => {
    event.preventDefault()
    void service[Symbol.asyncDispose]().finally(() => app.exit())
  })
}

process.umask(0o077)
// Nothing here needs a graphics card, and without a working driver the window would stay blank.
app.disableHardwareAcceleration()
stayOffline()
app
  .whenReady()
  .then(start)
  .catch((error: unknown) => {
    dialog.showErrorBox('Espalier cannot open', toFailure(error).message)
    app.exit(1)
  })
