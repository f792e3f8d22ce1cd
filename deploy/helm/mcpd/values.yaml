# The image that you built from deploy/Dockerfile, with its tag or digest. Required.
image: ""
imagePullSecrets: []

# The name of an existing Secret with ingest-key, read-key, admin-key and redact-key, and database-url for a server backend. Required.
# All of its entries are files in /run/secrets/mcpd.
secret: ""
# The name of a kubernetes.io/tls Secret, for TLS on both ports.
tlsSecret: ""

# sqlite, postgres or clickhouse. Only the last two can have several replicas.
backend: sqlite
replicas: 1
# Durable runs: in the volume on sqlite, in the same database on postgres, and at the Secret's runs-postgres-url on clickhouse.
runs: false
# The volume of the sqlite backend. It outlives the release.
storage:
  size: 20Gi
  className: ""

# Other keys of the config file, such as retention_days or projects, but not listen, grpc_listen, data or gateway.
# Give a secret as file:/run/secrets/mcpd/NAME.
settings: {}

# The CPU limit also sets how many threads mcpd works on. Raise the two limits together.
resources:
  requests: {cpu: 250m, memory: 256Mi}
  limits: {cpu: 2, memory: 1Gi}

networkPolicy:
  enabled: true
  # Who may connect. By default, the pods of the same namespace.
  from:
    - podSelector: {}
  # Egress rules beyond DNS: the database, and any target of forwarding, a judge or a webhook.
  egress: []

nodeSelector: {}
tolerations: []
