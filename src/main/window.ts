import { join } from 'node:path'
import { BrowserWindow, type Rectangle, nativeTheme, screen } from 'electron'
import icon from '../../resources/icon.png?asset'
import { APP_ADDRESS } from './offline.ts'
import { preferences, remember } from './preferences.ts'

const RELOAD_PAUSE_MS = 1000
const within = (value: number, least: number, most: number): number => Math.max(least, Math.min(value, most))

/** The remembered place, drawn back onto a screen that is still there. */
function placeOf(last: Rectangle | undefined): Partial<Rectangle> {
  const area = (last ? screen.getDisplayMatching(last) : screen.getPrimaryDisplay()).workArea
  const [width, height] = [Math.min(last?.width ?? 1360, area.width), Math.min(last?.height ?? 910, area.height)]
  if (!last) return { width, height }
  const x = within(last.x, area.x, area.x + area.width - width)
  return { x, y: within(last.y, area.y, area.y + area.height - height), width, height }
}

export function createWindow(built: string, title: string): BrowserWindow {
  const { bounds, isMaximised, zoom } = preferences()
  const window = new BrowserWindow({
    title,
    icon,
    ...placeOf(bounds),
    minWidth: 640,
    minHeight: 480,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#14191b' : '#f6f7f5',
    webPreferences: {
      preload: join(built, 'preload', 'index.cjs'),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
      devTools: false,
      zoomFactor: zoom,
    },
  })
  if (isMaximised) window.maximize()
  // The page has no say in the title, which the system may record.
  window.on('page-title-updated', (event) => event.preventDefault())
  window.on('close', () =>
    remember({
      bounds: window.getNormalBounds(),
      isMaximised: window.isMaximized(),
      zoom: window.webContents.getZoomFactor(),
    }),
  )
  // Everything that matters is in the workspace, so a crashed page can simply be loaded again.
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason !== 'clean-exit') setTimeout(() => window.isDestroyed() || window.webContents.reload(), RELOAD_PAUSE_MS)
  })
  void window.loadURL(APP_ADDRESS)
  return window
}
