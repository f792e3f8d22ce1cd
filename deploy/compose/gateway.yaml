# mcpd with the MCP gateway and its portal, in one process on the embedded parts.
name: mcpd-gateway
services:
  mcpd:
    extends: {file: sqlite.yaml, service: mcpd}
    environment:
      MCPD_GATEWAY_PUBLIC_URL: ${MCPD_GATEWAY_PUBLIC_URL:?the address of your TLS proxy, such as https://mcp.example.com}
      MCPD_GATEWAY_ISSUER: ${MCPD_GATEWAY_ISSUER:?your OpenID provider}
      MCPD_GATEWAY_ALLOWED_CLIENTS: ${MCPD_GATEWAY_ALLOWED_CLIENTS:?the ids of your AI clients, with commas}
      MCPD_GATEWAY_PORTAL_CLIENT_SECRET: ${MCPD_GATEWAY_PORTAL_CLIENT_SECRET:?the secret of the client mcp-portal-bff}
      MCPD_GATEWAY_LISTEN: 0.0.0.0:8080
      MCPD_GATEWAY_PLAIN_HTTP_NETWORKS: &servers 172.29.80.0/24
    ports: ["127.0.0.1:8080:8080"]
    networks: [default, servers]
networks:
  # MCP servers that join it can be approved over plain HTTP.
  servers:
    name: mcpd-servers
    ipam: {config: [{subnet: *servers}]}
volumes:
  data:
