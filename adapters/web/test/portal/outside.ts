import { once } from 'node:events'
import type { Server } from 'node:http'
import { createRequire } from 'node:module'
import type { AddressInfo } from 'node:net'

/** Loads one of the programs by others that test/outside pins. */
export const outside = (name: string) => import(createRequire(new URL('../../../../test/outside/', import.meta.url)).resolve(name))

export async function listen(server: Server, port = 0) {
  await once(server.listen(port, '127.0.0.1'), 'listening')
  const stop = () => new Promise((resolve) => server.close(resolve).closeAllConnections())
  return { port: (server.address() as AddressInfo).port, stop }
}
