import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect } from '@playwright/test'

export const binary = () => process.env.MCPD_TEST_BINARY as string
export const environment = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('MCPD_')))

export async function startDaemon(...args: string[]) {
  const dir = mkdtempSync(join(tmpdir(), 'mcpd-'))
  const child = spawn(binary(), [...args, '--listen=127.0.0.1:0', '--grpc-listen=off'], { cwd: dir, env: { ...environment, TMPDIR: dir } })
  const exited = once(child, 'exit')
  let log = ''
  let printed = ''
  child.stdout.on('data', (chunk) => (printed += chunk))
  const url = await new Promise<string>((resolve, reject) => {
    child.stderr.on('data', (chunk) => {
      const ready = /"otlp_http": ?"([^"]+)"/.exec((log += chunk))
      if (ready) resolve(ready[1])
    })
    void exited.then(() => reject(new Error(`the daemon exited:\n${log}`)))
  })
  async function call(method: string, path: string, body?: unknown, key?: string) {
    const response = await fetch(url + path, { method, headers: key ? { 'X-Mcpd-Key': key } : {}, body: typeof body === 'string' ? body : JSON.stringify(body) })
    const text = await response.text()
    expect(response.ok, `${method} ${path}: ${text}`).toBe(true)
    return text && JSON.parse(text)
  }
  return {
    url,
    dir,
    output: () => printed + log,
    get: (path: string, key?: string) => call('GET', `/v1/api${path}`, undefined, key),
    post: (path: string, body?: unknown) => call('POST', `/v1/api${path}`, body),
    ingest: async (batch: unknown, key?: string) => expect((await call('POST', '/v1/ingest', batch, key)).rejected).toEqual([]),
    async stop() {
      child.kill('SIGKILL')
      await exited
      rmSync(dir, { recursive: true, force: true })
    },
  }
}

export type Daemon = Awaited<ReturnType<typeof startDaemon>>

export const traceId = (n: number) => `a${n.toString(16).padStart(31, '0')}`
export const spanId = (n: number) => n.toString(16).padStart(16, '0')
export const minutesAgo = (minutes: number) => new Date(Date.now() - minutes * 60_000).toISOString()
export const said = (role: string, content: string) => ({ role, parts: [{ type: 'text', content }] })

/** A trace of one model call. */
export const exchange = (n: number, question: string, answer: string, more = {}) => ({
  trace_id: traceId(n),
  span_id: spanId(1),
  name: `chat ${n}`,
  type: 'model_generation',
  model: 'gpt-4o-mini',
  started_at: minutesAgo(30 - n / 1000),
  duration_ms: 800,
  input: [said('user', question)],
  output: [said('assistant', answer)],
  usage: { input_tokens: 120, output_tokens: 18 },
  ...more,
})
