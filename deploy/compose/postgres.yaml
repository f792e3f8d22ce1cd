name: mcpd-postgres
services:
  mcpd:
    extends: {file: sqlite.yaml, service: mcpd}
    environment:
      MCPD_POSTGRES_URL: postgres://mcpd:${DATABASE_PASSWORD}@postgres:5432/mcpd?sslmode=disable
    networks: [default, database]
    depends_on:
      postgres: {condition: service_healthy}
  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: mcpd
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?run deploy/compose/make-env first}
    volumes: ["postgres:/var/lib/postgresql/data"]
    networks: [database]
    healthcheck:
      # By TCP, which the image's set-up does not listen on.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=mcpd]
      interval: 2s
      retries: 30
    restart: unless-stopped
networks:
  database: {internal: true}
volumes:
  data:
  postgres:
