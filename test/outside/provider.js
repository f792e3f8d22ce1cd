// oidc-provider, set up as docs/gateway.md asks. Whoever comes to sign in is ada. It prints its address.
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import Provider from "oidc-provider";

const server = createServer();
await once(server.listen(0, "127.0.0.1"), "listening");
const issuer = `http://127.0.0.1:${server.address().port}`;

const provider = new Provider(issuer, {
  clients: [
    { client_id: "agent", token_endpoint_auth_method: "none", redirect_uris: ["http://127.0.0.1/signed-in"] },
    { client_id: "mcp-portal-bff", client_secret: "portal-secret", grant_types: ["client_credentials"], response_types: [], redirect_uris: [] },
  ],
  jwks: { keys: [generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" })] },
  cookies: { keys: [randomUUID()] },
  findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub }) }),
  features: {
    devInteractions: { enabled: false },
    clientCredentials: { enabled: true },
    resourceIndicators: {
      enabled: true,
      // An MCP client names the endpoint's URL as its resource, and the gateway wants its own audience.
      getResourceServerInfo: (_, resource, client) => ({
        audience: client.clientId === "agent" ? "mcp-gateway" : resource.replace("urn:", ""),
        scope: "mcp",
        accessTokenFormat: "jwt",
      }),
    },
  },
  extraTokenClaims: (_, token) =>
    token.clientId === "agent" ? { groups: ["staff"] } : { groups: ["mcp-platform-admin"], amr: ["otp"], auth_time: Math.floor(Date.now() / 1000) },
});

async function signIn(request, response) {
  const { params } = await provider.interactionDetails(request, response);
  const grant = new provider.Grant({ accountId: "ada", clientId: params.client_id });
  grant.addResourceScope(params.resource, "mcp");
  await provider.interactionFinished(request, response, { login: { accountId: "ada" }, consent: { grantId: await grant.save() } });
}

const serve = provider.callback();
server.on("request", (request, response) => (request.url.startsWith("/interaction/") ? signIn : serve)(request, response));
console.log("listening at", issuer);
