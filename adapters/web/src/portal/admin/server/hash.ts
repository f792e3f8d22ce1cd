import canonicalize from 'canonicalize'

export async function hashOf(text: string): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(text))
  return `sha256:${Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, '0')).join('')}`
}

/** RFC 8785 reads every number as a double, so the definition is read again from the text that is shown. */
export const hashOfDefinition = (shown: string): Promise<string> => hashOf(canonicalize(JSON.parse(shown)) ?? '')
