paths:
  /v1/api/projects:
    get:
      operationId: listProjects
      tags: [Daemon]
      summary: List the projects that the key reaches
      x-scope: read
      x-audit: none
      x-any-project: true
      x-gives: ProjectList
  /v1/api/capabilities:
    get:
      operationId: getCapabilities
      tags: [Daemon]
      summary: Describe the backend
      x-scope: read
      x-audit: none
      x-any-project: true
      x-gives: Capabilities
  /healthz:
    get:
      operationId: getHealth
      tags: [Daemon]
      summary: Check that the daemon runs
      x-scope: none
      x-audit: none
      x-gives: Health
  /readyz:
    get:
      operationId: getReadiness
      tags: [Daemon]
      summary: Check that the store can be reached
      description: Answers 503 while it cannot.
      responses:
        "503": {description: It cannot., content: {application/json: {schema: {$ref: "#/components/schemas/Health"}}}}
      x-scope: none
      x-audit: none
      x-gives: Health
  /metrics:
    get:
      operationId: getPrometheusMetrics
      tags: [Daemon]
      summary: Scrape the daemon's own metrics
      x-scope: none
      x-audit: none
      responses:
        "200": {description: Prometheus text., content: {text/plain: {}}}
  /v1/openapi.json:
    get:
      operationId: getOpenAPI
      tags: [Daemon]
      summary: Read this API as OpenAPI
      x-scope: none
      x-audit: none
      x-gives: JSON
components:
  schemas:
    Project:
      type: object
      required: [name]
      properties:
        name: {type: string}
    ProjectList: {x-list-of: Project}
    Capabilities:
      type: object
      required: [backend, version, default_project, full_text_search, background_deletes, pending_deletes, runs]
      properties:
        backend: {type: string}
        version: {type: string}
        default_project: {type: string, description: The project of this caller's requests that name none.}
        full_text_search: {type: boolean}
        background_deletes: {type: boolean, description: Whether a deletion goes on after its answer.}
        pending_deletes: {type: integer, format: int64}
        runs: {type: boolean, description: Whether durable runs are on.}
    Health:
      type: object
      required: [status, version, backend, uptime_seconds]
      properties:
        status: {type: string, description: "`ok` or `unavailable`."}
        version: {type: string}
        backend: {type: string}
        uptime_seconds: {type: integer, format: int64}
