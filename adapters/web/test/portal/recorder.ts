import { createServer, request as forward } from 'node:http'
import { buffer } from 'node:stream/consumers'
import { listen } from './outside'

/** A proxy at the gateway's public address, which keeps every byte that a browser is sent. */
export async function startRecorder(target: () => string) {
  const sent: string[] = []
  const { port, stop } = await listen(createServer((request, response) => {
    const headers = { ...request.headers, 'accept-encoding': 'identity' }
    request.pipe(forward(target() + request.url, { method: request.method, headers }, async (answer) => {
      const body = await buffer(answer)
      sent.push(`${request.url}\n${answer.rawHeaders.join('\n')}\n${body}`)
      response.writeHead(answer.statusCode ?? 502, answer.rawHeaders).end(body)
    }).on('error', () => response.destroy()))
  }))
  return { url: `http://127.0.0.1:${port}`, sent, stop }
}
