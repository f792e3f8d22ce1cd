// Both generations of the official TypeScript client, against the gateway at argv[2]. Each knows only
// that address and its client id, and finds the provider by itself. It prints what they got, as JSON.
import * as v2 from "@modelcontextprotocol/client";
import { UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const endpoint = new URL("/mcp", process.argv[2]);
const redirectUrl = "http://127.0.0.1/signed-in";

/** Follows the provider's redirects as a browser would, up to the one that leads back to the client. */
async function browse(url) {
  const cookies = [];
  while (!url.href.startsWith(redirectUrl)) {
    const response = await fetch(url, { redirect: "manual", headers: { cookie: cookies.join("; ") } });
    if (!response.headers.has("location")) throw new Error(await response.text());
    cookies.unshift(...response.headers.getSetCookie().map((cookie) => cookie.split(";")[0]));
    url = new URL(response.headers.get("location"), url);
  }
  return url.searchParams;
}

async function use(sdk, options, call) {
  const kept = {};
  const authProvider = {
    redirectUrl,
    clientMetadata: { redirect_uris: [redirectUrl], scope: "mcp" },
    clientInformation: () => ({ client_id: "agent" }),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => (kept.tokens = tokens),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => (kept.verifier = verifier),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: (state) => (kept.discovery = state),
    redirectToAuthorization: async (url) => (kept.callback = await browse(url)),
  };
  const newClient = () => new sdk.Client({ name: "agent", version: "1" }, options);
  const newTransport = () => new sdk.StreamableHTTPClientTransport(endpoint, { authProvider });

  const unsigned = newTransport();
  await newClient().connect(unsigned).catch((error) => {
    if (!(error instanceof sdk.UnauthorizedError)) throw error;
  });
  await unsigned.finishAuth(kept.callback.get("code"), kept.callback.get("iss"));

  const [client, transport, progress] = [newClient(), newTransport(), []];
  await client.connect(transport);
  const tools = (await client.listTools()).tools.map((tool) => tool.name);
  const sum = await call(client, { name: "everything__get-sum", arguments: { a: 2, b: 3 } });
  const long = { name: "everything__trigger-long-running-operation", arguments: { duration: 0.1, steps: 2 } };
  await call(client, long, { onprogress: (note) => progress.push(note.progress) });
  const hidden = await call(client, { name: "everything__get-env", arguments: {} }).catch((error) => error.code);
  await client.close();
  return { revision: transport.protocolVersion, tools, sum: sum.content[0].text, firstProgress: progress[0], hidden, token: kept.tokens.access_token };
}

const v1 = { Client, StreamableHTTPClientTransport, UnauthorizedError };
console.log(JSON.stringify([
  await use(v1, {}, (client, params, options) => client.callTool(params, undefined, options)),
  await use(v2, { versionNegotiation: { mode: "auto" } }, (client, params, options) => client.callTool(params, options)),
]));
