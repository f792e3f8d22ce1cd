import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import { createServer as createSecureServer } from 'node:https'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { binary, environment } from '../browser/daemon'
import { listen, outside } from './outside'

const { Server } = await outside('@modelcontextprotocol/sdk/server/index.js')
const { StreamableHTTPServerTransport } = await outside('@modelcontextprotocol/sdk/server/streamableHttp.js')
const { CallToolRequestSchema, ListToolsRequestSchema } = await outside('@modelcontextprotocol/sdk/types.js')

/** A certificate for 127.0.0.1, from a CA that nobody trusts. */
function newCertificate() {
  const dir = mkdtempSync(join(tmpdir(), 'mcpd-certificate-'))
  execFileSync(binary(), ['gateway', 'init', '--gateway-dir', dir], { env: environment, stdio: 'pipe' })
  const [cert, key] = ['crt', 'key'].map((ending) => readFileSync(join(dir, `mcp-gateway.${ending}`)))
  rmSync(dir, { recursive: true })
  return { cert, key }
}

let firstCertificate: ReturnType<typeof newCertificate> | undefined

function withSessions(open: () => Promise<{ connect: (transport: unknown) => Promise<void> }>) {
  const sessions = new Map()
  return async (request: IncomingMessage, response: ServerResponse) => {
    let transport = sessions.get(request.headers['mcp-session-id'])
    if (!transport) {
      transport = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID, onsessioninitialized: (id: string) => sessions.set(id, transport) })
      await (await open()).connect(transport)
    }
    await transport.handleRequest(request, response)
  }
}

const inputSchema = { type: 'object', properties: { key: { type: 'string', description: 'Such as ABC-1' } }, required: ['key'] }

/** An issue tracker on the official SDK, over HTTPS, that serves only a token whose owner it can tell. */
export async function startTracker(ownerOf: (token: string) => Promise<string | undefined>) {
  const tools: Record<string, unknown>[] = [
    { name: 'get_issue', description: 'Reads an issue, with its comments.', inputSchema, annotations: { readOnlyHint: true } },
    { name: 'close_issue', description: 'Closes an issue. It can be reopened.', inputSchema, annotations: { destructiveHint: false } },
    { name: 'delete_issue', description: 'Deletes an issue for good.', inputSchema },
  ]
  const calls: string[] = []
  const ownerIn = (headers: IncomingMessage['headers']) => ownerOf(headers.authorization?.replace('Bearer ', '') ?? '')
  const serve = withSessions(async () => {
    const server = new Server({ name: 'tracker', version: '1' }, { capabilities: { tools: {} } })
    server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }))
    server.setRequestHandler(CallToolRequestSchema, async ({ params }, { requestInfo }) => {
      calls.push(`${params.name} ${params.arguments.key} as ${await ownerIn(requestInfo.headers)}`)
      return { content: [{ type: 'text', text: calls.at(-1) }] }
    })
    return server
  })
  const manifest = { system: 'jira', policies: 'permit(principal in Group::"mcp-jira-read", action, resource);', risks: { get_issue: 'UPDATE' } }
  const server = createSecureServer((firstCertificate ??= newCertificate()), async (request, response) => {
    if (request.url === '/.well-known/mcp-manifest') return response.setHeader('Content-Type', 'application/json').end(JSON.stringify(manifest))
    if (request.url === '/.well-known/mcp-policy-data') return response.writeHead(204).end()
    return (await ownerIn(request.headers)) ? serve(request, response) : response.writeHead(401).end()
  })
  const { port, stop } = await listen(server)
  function changeCertificate() {
    server.setSecureContext(newCertificate())
    server.closeAllConnections()
  }
  return { url: `https://127.0.0.1:${port}/mcp`, tools, manifest, calls, changeCertificate, stop }
}

/** The protocol's reference server. */
export async function startEverything() {
  const everything = await outside('@modelcontextprotocol/server-everything/dist/server/index.js')
  const { port, stop } = await listen(createServer(withSessions(async () => everything.createServer().server)))
  return { url: `http://127.0.0.1:${port}/mcp`, stop }
}
