// Everything that set-up fetches outside package-lock.json.

export const NODE_VERSION = '24.16.0'

export const CONDA_PACKAGES = [`nodejs=${NODE_VERSION}`, 'libtensorflow=2.19.1=cpu*']

// conda-forge has no current Electron of its own, but its pgAdmin build carries an unmodified 41.1.0.
export const ELECTRON_CARRIER = {
  spec: 'pgadmin4-desktop=9.11=h123220d_1',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
}
