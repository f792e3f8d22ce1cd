import { generateKeyPairSync, randomUUID } from 'node:crypto'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import { text } from 'node:stream/consumers'
import { listen, outside } from './outside'

const { default: Provider, errors } = await outside('oidc-provider')

export const password = 'correct horse'
export const oneTimeCode = '246810'

const jira = ['mcp-jira-read', 'mcp-jira-write', 'mcp-jira-destructive']
export const people: Record<string, { name: string; groups: string[]; hasFactor: boolean }> = {
  ada: { name: 'Ada', groups: ['mcp-platform-admin'], hasFactor: true },
  ben: { name: 'Ben', groups: ['mcp-platform-admin'], hasFactor: false },
  uma: { name: 'Uma', groups: [...jira, 'mcp-everything-read'], hasFactor: true },
}

const exchangeGrant = 'urn:ietf:params:oauth:grant-type:token-exchange'
const adminAudiences = ['mcp-gateway-admin', 'mcp-credential-broker']

// RSA keys are slow to make, so tests share one for each client's provider.
const keys: Record<string, object> = {}
const keyFor = (clientId: string) => (keys[clientId] ??= generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' }))

/** npm oidc-provider with one confidential client, set up as docs/portal.md asks. It has no login form or token exchange of its own. */
export async function startProvider(clientId: string, redirectUri: string) {
  const server = createServer()
  const { port, stop } = await listen(server)
  const issuer = `http://127.0.0.1:${port}`
  const secret = randomUUID()
  const secrets = [secret] as string[]
  const faults = { ignoresAcr: false, losesProof: false, refusesExchange: false }
  const lives = { accessToken: 600 }
  const grants: string[] = []
  const asked: Record<string, string>[] = []

  const provider = new Provider(issuer, {
    clients: [{ client_id: clientId, client_secret: secret, redirect_uris: [redirectUri], grant_types: ['authorization_code', 'refresh_token', exchangeGrant] }],
    jwks: { keys: [keyFor(clientId)] },
    // Cookies ignore the port, and a test runs two providers.
    cookies: { keys: [randomUUID()], names: { session: `session${port}` } },
    acrValues: ['password', 'mfa'],
    claims: { openid: ['sub', 'groups', 'auth_time', 'acr', 'amr'], profile: ['name'] },
    conformIdTokenClaims: false,
    features: { devInteractions: { enabled: false }, revocation: { enabled: true, allowedPolicy: () => true } },
    pkce: { required: () => true },
    issueRefreshToken: () => true,
    rotateRefreshToken: true,
    ttl: { AccessToken: () => lives.accessToken, IdToken: 600, RefreshToken: 3600, Interaction: 600, Session: 3600, Grant: 3600 },
    findAccount: (_: unknown, sub: string) => ({ accountId: sub, claims: () => ({ sub, name: people[sub].name, groups: people[sub].groups }) }),
    async loadExistingGrant({ oidc }) {
      const known = oidc.session.grantIdFor(clientId)
      const grant = (known && (await provider.Grant.find(known))) || new provider.Grant({ clientId, accountId: oidc.session.accountId })
      grant.addOIDCScope('openid profile')
      await grant.save()
      return grant
    },
    // The login's proof goes into its access token, and from there into each token that is exchanged for it.
    extraTokenClaims(ctx, token) {
      const login = ctx?.oidc.entities.AuthorizationCode ?? ctx?.oidc.entities.RefreshToken
      return login ? { auth_time: login.authTime, acr: login.acr, amr: login.amr } : token.extra
    },
  })

  async function issue(client: object, accountId: string, audience: string, claims?: object): Promise<string> {
    const token = new provider.AccessToken({ client, accountId, extra: { ...claims, groups: people[accountId].groups } })
    token.resourceServer = new provider.ResourceServer(audience, { audience, accessTokenFormat: 'jwt' })
    return token.save()
  }

  provider.registerGrantType(exchangeGrant, async (ctx) => {
    const { client, params: { subject_token, audience } } = ctx.oidc
    const subject = await provider.AccessToken.find(subject_token)
    if (subject?.clientId !== client.clientId) throw new errors.InvalidRequest('the subject token is not valid')
    if (!adminAudiences.includes(audience) || faults.refusesExchange) throw new errors.InvalidTarget()
    const access_token = await issue(client, subject.accountId, audience, faults.losesProof ? {} : subject.extra)
    ctx.body = { access_token, issued_token_type: 'urn:ietf:params:oauth:token-type:access_token', token_type: 'Bearer' }
  }, ['subject_token', 'subject_token_type', 'requested_token_type', 'audience'])
  provider.on('grant.success', ({ body, oidc: { params } }) => {
    grants.push(params.grant_type)
    secrets.push(...[body.access_token, body.refresh_token, body.id_token, params.code_verifier].filter(Boolean))
  })

  async function interact(request: IncomingMessage, response: ServerResponse) {
    const { params } = await provider.interactionDetails(request, response)
    const wantsFactor = params.acr_values === 'mfa' && !faults.ignoresAcr
    if (request.method === 'GET') {
      asked.push(params)
      const fields = ['User', 'Password', ...(wantsFactor ? ['Code'] : [])].map((name) => `<label>${name} <input name="${name}"></label>`)
      return response.setHeader('Content-Type', 'text/html').end(`<link rel="icon" href="data:,"><h1>Sign in to ${clientId}</h1><form method="post">${fields.join('')}<button>Sign in</button></form>`)
    }
    const { User, Password, Code } = Object.fromEntries(new URLSearchParams(await text(request)))
    // Someone with no second factor is refused, never offered one: a stolen password could enrol it.
    const known = Password === password && (!wantsFactor || (people[User].hasFactor && Code === oneTimeCode))
    const login = { accountId: User, ...(wantsFactor ? { acr: 'mfa', amr: ['pwd', 'otp'] } : { acr: 'password', amr: ['pwd'] }) }
    return provider.interactionFinished(request, response, known ? { login } : { error: 'access_denied' })
  }
  const serve = provider.callback()
  server.on('request', (request, response) => (request.url?.startsWith('/interaction/') ? interact : serve)(request, response))

  return {
    issuer, secret, faults, lives, grants, stop,
    /** All that it has given its client, or been given. */
    secrets,
    /** The requests for which it showed its form. */
    asked,
    ownerOf: async (accessToken: string): Promise<string | undefined> => (await provider.AccessToken.find(accessToken))?.accountId,
    tokenForAgent: (sub: string) => issue({ clientId: 'my-agent' }, sub, 'mcp-gateway'),
  }
}
