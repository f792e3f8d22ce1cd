# The files of this folder are merged into ../mcpd.spec.json by `go generate ./...`.
# Every operation declares x-scope (or "none") and x-audit (or "none").
# x-uses names parameter sets, which the merge writes out as parameters.
openapi: 3.1.0
info:
  title: mcpd
  version: "1"
  description: |
    Send a key as `Authorization: Bearer KEY`, as `X-Mcpd-Key: KEY`, or as the password of Basic
    authentication. A scope that no key holds is open. Times are RFC 3339 in UTC. A list is
    `{items, next_cursor}`, newest first; pass `next_cursor` back as `cursor` until it is null.
    An error is `{error, code}`. An unknown or repeated parameter is a 400.
servers:
  - url: http://127.0.0.1:4318
security: [{bearer: []}, {header: []}, {basic: []}, {}]
x-parameter-sets:
  project:
    description: Which project to work in.
    parameters:
      project: {type: string, description: "Else the header `X-Mcpd-Project`, else the key's project if it reaches only one, else `--project`."}
  paging:
    description: Which part of a list to return.
    parameters:
      limit: {type: integer, minimum: 1, maximum: 1000, default: 50, description: The most items to return.}
      cursor: {type: string, description: The `next_cursor` of the page before.}
  window:
    description: Which time to cover; by default, all of it. A date stands for its midnight in UTC.
    parameters:
      from: {type: string, format: date-time, description: From this time on.}
      to: {type: string, format: date-time, description: "Up to, but not including, this time."}
  correlation:
    description: Exact matches on the correlation fields.
    parameters:
      environment: {type: string}
      service_name: {type: string}
      service_version: {type: string}
      session_id: {type: string}
      thread_id: {type: string}
      user_id: {type: string, description: The raw id or its digest.}
      resource_id: {type: string}
      run_id: {type: string}
      request_id: {type: string}
      experiment_id: {type: string}
      release: {type: string}
  trace filters:
    description: On `/spans` these apply to the span itself, except `tool`, `tag` and the score bounds, which apply to its trace. Bounds include their ends.
    parameters:
      name: {type: string}
      status: {type: string, enum: [ok, error]}
      model: {type: string}
      tool: {type: string, description: The trace calls a tool of this name.}
      tag: {type: string}
      min_duration_ms: {type: number, minimum: 0, maximum: 1000000000000}
      max_duration_ms: {type: number, minimum: 0, maximum: 1000000000000}
      min_cost_usd: {type: number, minimum: 0, maximum: 1000000000, description: An unknown cost passes no cost bound.}
      max_cost_usd: {type: number, minimum: 0, maximum: 1000000000}
      score_name: {type: string, description: The trace has a score of this name.}
      min_score: {type: number, description: "The trace has a score (of `score_name`, if given) within the bounds."}
      max_score: {type: number}
  search:
    description: Full-text search over names, inputs, outputs, errors and logs.
    parameters:
      q: {type: string, description: "Every word must occur, and \"quoted words\" as a phrase. Case and width are ignored, and no character is an operator."}
  attachment:
    description: What a record hangs on.
    parameters:
      trace_id: {type: string}
      span_id: {type: string}
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
    header: {type: apiKey, in: header, name: X-Mcpd-Key}
    basic: {type: http, scheme: basic}
  schemas:
    Error:
      type: object
      required: [error, code]
      properties:
        error: {type: string, description: "What went wrong, for a person."}
        code:
          type: string
          description: "`invalid` (400), `unauthenticated` (401), `forbidden` (403), `not_found` (404), `method_not_allowed` (405), `timeout` (408), `conflict` (409), `too_large` (413), `unsupported_media_type` (415), `rate_limited` (429), `internal` (500), `not_implemented` (501) or `unavailable` (503)."
    JSON:
      description: Any JSON. Numbers keep every digit.
      x-go-type: json.RawMessage
      x-go-type-skip-optional-pointer: true
    Paged:
      type: object
      required: [next_cursor]
      properties:
        next_cursor: {type: [string, "null"]}
