import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

export default function build() {
  if (process.env.MCPD_TEST_BINARY) return
  const dir = mkdtempSync(join(tmpdir(), 'mcpd-web-'))
  process.env.MCPD_TEST_BINARY = join(dir, 'mcpd')
  execFileSync('go', ['build', '-pgo=off', '-o', dir, '../../cmd/mcpd'], { stdio: 'inherit' })
  return () => rmSync(dir, { recursive: true })
}
