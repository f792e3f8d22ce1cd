# All that the broker may do in OpenBao. See docs/gateway-production.md.

# Without "create", it cannot make a new key in place of one that was lost.
path "transit/encrypt/mcp-credentials" {
  capabilities = ["update"]
}

path "transit/decrypt/mcp-credentials" {
  capabilities = ["update"]
}

path "secret/data/mcp/system-clients/*" {
  capabilities = ["create", "update", "read"]
}

path "secret/metadata/mcp/system-clients/*" {
  capabilities = ["delete"]
}

path "secret/data/mcp/service-accounts/*" {
  capabilities = ["read"]
}
