import { join } from 'node:path'
import { BrowserWindow, Menu, nativeTheme } from 'electron'
import icon from '../../resources/icon.png?asset'
import { APP_ADDRESS } from './offline.ts'

export function createWindow(built: string): BrowserWindow {
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      { role: process.platform === 'darwin' ? 'appMenu' : 'fileMenu' },
      { role: 'editMenu' },
      {
        label: 'View',
        submenu: [{ role: 'resetZoom' }, { role: 'zoomIn' }, { role: 'zoomOut' }, { role: 'togglefullscreen' }],
      },
    ]),
  )
  const window = new BrowserWindow({
    title: 'Espalier',
    icon,
    width: 1360,
    height: 880,
    minWidth: 900,
    minHeight: 600,
    autoHideMenuBar: true,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#14191b' : '#f6f7f5',
    webPreferences: {
      preload: join(built, 'preload', 'index.cjs'),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
      devTools: false,
    },
  })
  // Everything that matters is in the workspace, so a crashed page can simply be loaded again.
  window.webContents.on(
    'render-process-gone',
    (_event, { reason }) => reason !== 'clean-exit' && window.webContents.reload(),
  )
  void window.loadURL(APP_ADDRESS)
  return window
}
