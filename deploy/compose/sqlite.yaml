# mcpd on its embedded store. The other backends' files extend this service.
name: mcpd
services:
  mcpd:
    image: mcpd
    # Else Compose asks a registry for that name first, and after an upgrade keeps the old image.
    pull_policy: build
    build: {context: ../.., dockerfile: deploy/Dockerfile}
    environment:
      MCPD_INGEST_KEY: ${MCPD_INGEST_KEY:?run deploy/compose/make-env first}
      MCPD_READ_KEY: ${MCPD_READ_KEY:?run deploy/compose/make-env first}
      MCPD_ADMIN_KEY: ${MCPD_ADMIN_KEY:?run deploy/compose/make-env first}
      MCPD_REDACT_KEY: ${MCPD_REDACT_KEY:?run deploy/compose/make-env first}
    ports: ["127.0.0.1:4317:4317", "127.0.0.1:4318:4318"]
    volumes: ["data:/data"]
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 30s
    restart: unless-stopped
volumes:
  data:
