// Imported before the source package, so that a release which fetches its data fails the build.
import { Socket } from 'node:net'

/** @returns {never} */
function refuse() {
  throw new Error('the generator must use only the data bundled in the pinned package')
}

globalThis.fetch = refuse
Socket.prototype.connect = refuse
