export type Risk = 'READ_ONLY' | 'UPDATE' | 'DESTRUCTIVE'
export type CredentialKind = 'user-secret' | 'user-oauth' | 'service-account' | 'none'

export interface Session {
  sub: string
  name: string
  admin: boolean
  fresh_mfa: boolean
}

export interface Certificate {
  fingerprint: string
  subject: string
  issuer: string
  names: string[]
  not_after: string
  ca_valid: boolean
}

export interface Server {
  system: string
  url: string
  manifest: boolean
  state: 'pending' | 'approved' | 'certificate_changed'
  trust: 'ca' | 'pinned' | 'plain' | null
  certificate: Certificate | null
  disabled: boolean
  last_error: string | null
  last_error_message: string | null
}

export interface Tool {
  name: string
  state: 'pending' | 'approved' | 'changed' | 'missing'
  hash: string
  definition: Record<string, unknown> | null
  diff: { path: string; old: unknown; new: unknown }[]
  proposed_risk: Risk
  risk: Risk | null
  disabled: boolean
  /** Why it cannot be approved. */
  problem: string | null
}

export interface Policy {
  text: string
  hash: string
}

export interface System {
  system: string
  credential: CredentialKind
  header: string
  scheme: string
  hint: string
  oauth?: { authorize_url: string; token_url: string; revoke_url?: string; client_id: string; client_secret_set: boolean; scopes: string[] | null; resource?: string } | null
}

export interface Override {
  id: string
  system: string | null
  text: string
}

export interface KillSwitch {
  system: string
  tool: string | null
  reason: string
  at: string
}

export interface CatalogTool {
  name: string
  system: string
  risk: Risk
  definition: Record<string, unknown>
}

export interface Connection {
  system: string
  credential: CredentialKind
  hint: string
  connected: boolean
}

export interface Confirmation {
  client: string
  tool: string
  arguments: unknown
  expires_at: string
}
