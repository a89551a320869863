// Keeps the window to our own bundle, and Chromium off the network.
import { readFile } from 'node:fs/promises'
import { extname, join, sep } from 'node:path'
import { type Session, app, protocol } from 'electron'

export const APP_ADDRESS = 'app://espalier/'

const POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; base-uri 'none'; form-action 'none'"

const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
}

export function isOurs(address: string): boolean {
  const url = URL.parse(address)
  return url?.protocol === 'app:' && url.host === 'espalier'
}

function closeSession(session: Session): void {
  // Spell-check dictionaries are downloaded, and an empty list is refilled at every start.
  session.setSpellCheckerEnabled(false)
  session.setSpellCheckerLanguages([])
  session.setPermissionRequestHandler((_contents, _permission, answer) => answer(false))
  session.setPermissionCheckHandler(() => false)
  session.webRequest.onBeforeRequest(({ url }, answer) => answer({ cancel: !isOurs(url) }))
}

/** Must be called before the app is ready. */
export function stayOffline(): void {
  // Root cannot have the sandbox, and says so with this flag.
  if (!app.commandLine.hasSwitch('no-sandbox')) app.enableSandbox()
  app.commandLine.appendSwitch('no-proxy-server')
  app.commandLine.appendSwitch('host-resolver-rules', 'MAP * ~NOTFOUND')
  protocol.registerSchemesAsPrivileged([{ scheme: 'app', privileges: { standard: true, secure: true } }])
  app.on('session-created', closeSession)
  app.on('ready', () => app.configureHostResolver({ secureDnsMode: 'off' }))
  app.on('web-contents-created', (_event, contents) => {
    contents.on('will-navigate', (event) => event.preventDefault())
    contents.on('will-frame-navigate', (event) => event.preventDefault())
    contents.on('will-attach-webview', (event) => event.preventDefault())
    contents.setWindowOpenHandler(() => ({ action: 'deny' }))
    contents.setWebRTCIPHandlingPolicy('disable_non_proxied_udp')
  })
}

/** Serves `bundle` at APP_ADDRESS. A file:// page could read the researcher's files. */
export function serveBundle(bundle: string): void {
  protocol.handle('app', async ({ url }) => {
    const { pathname } = new URL(url)
    const path = join(bundle, pathname === '/' ? 'index.html' : pathname)
    const body = isOurs(url) && path.startsWith(bundle + sep) && (await readFile(path).catch(() => undefined))
    if (!body) return new Response(null, { status: 404 })
    return new Response(body, {
      headers: { 'Content-Type': TYPES[extname(path)] ?? 'text/plain', 'Content-Security-Policy': POLICY },
    })
  })
}
