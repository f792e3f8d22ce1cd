name: mcpd-clickhouse
services:
  mcpd:
    extends: {file: sqlite.yaml, service: mcpd}
    environment:
      MCPD_CLICKHOUSE_URL: clickhouse://mcpd:${DATABASE_PASSWORD}@clickhouse:9000/mcpd
    networks: [default, database]
    depends_on:
      clickhouse: {condition: service_healthy}
  clickhouse:
    image: clickhouse/clickhouse-server:26.3
    environment:
      CLICKHOUSE_DB: mcpd
      CLICKHOUSE_USER: mcpd
      CLICKHOUSE_PASSWORD: ${DATABASE_PASSWORD:?run deploy/compose/make-env first}
    volumes: ["clickhouse:/var/lib/clickhouse"]
    networks: [database]
    ulimits: {nofile: 262144}
    healthcheck:
      # By its name, since the image's set-up listens on loopback.
      test: [CMD, wget, --quiet, --spider, "http://clickhouse:8123/ping"]
      interval: 2s
      retries: 60
    restart: unless-stopped
networks:
  database: {internal: true}
volumes:
  data:
  clickhouse:
