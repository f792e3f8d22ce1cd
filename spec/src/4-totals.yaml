paths:
  /v1/api/sessions:
    get:
      operationId: listSessions
      tags: [Totals]
      summary: List sessions
      description: Totals of the traces that pass the filters, by session, else by thread; last active first.
      x-scope: read
      x-audit: search_traces
      x-audit-when: [q]
      x-uses: &filters [project, paging, window, correlation, trace filters, search]
      x-gives: SessionList
  /v1/api/users:
    get:
      operationId: listUsers
      tags: [Totals]
      summary: List users
      description: Totals of the traces that pass the filters, by user digest; last active first.
      x-scope: read
      x-audit: search_traces
      x-audit-when: [q]
      x-uses: *filters
      x-gives: UserList
  /v1/api/analytics:
    get:
      operationId: getAnalytics
      tags: [Totals]
      summary: Chart traces, errors, tokens, cost and latency
      description: |
        Counts traces by their start. Grouped by `model` or `tool` it counts those calls instead, by their own
        start, within the traces that pass the other filters. Steps are counted from 1970 in UTC, and empty ones are left out.
      x-scope: read
      x-audit: search_traces
      x-audit-when: [q]
      x-uses: [project, window, correlation, trace filters, search]
      x-query:
        step: {type: string, format: step, description: "Such as `5m`, `1h` or `1d`, or a number of seconds. By default `1h` for a window of up to a week, else `1d`."}
        group_by: {type: string, enum: [model, tool, name, environment, service_name, service_version, session_id, thread_id, user_id, resource_id, run_id, request_id, experiment_id, release]}
        limit: {type: integer, minimum: 1, maximum: 1000, default: 50, description: "The most groups to return, the most frequent first."}
      x-gives: Analytics
components:
  schemas:
    Activity:
      allOf:
        - type: object
          required: [traces, errors, first_seen_at, last_seen_at]
          properties:
            traces: &count {type: integer, format: int64}
            errors: {type: integer, format: int64, description: Traces that failed.}
            first_seen_at: {type: string, format: date-time}
            last_seen_at: {type: string, format: date-time, description: When its latest trace started.}
        - $ref: "#/components/schemas/Totals"
    Session:
      allOf:
        - type: object
          required: [session_id, user_id]
          properties:
            session_id: {type: string, description: "The session, or the thread of traces that have none."}
            user_id: {type: [string, "null"]}
        - $ref: "#/components/schemas/Activity"
    User:
      allOf:
        - type: object
          required: [user_id]
          properties:
            user_id: {type: string}
        - $ref: "#/components/schemas/Activity"
    SessionList: {x-list-of: Session}
    UserList: {x-list-of: User}
    Analytics:
      type: object
      required: [step_seconds, items, totals, groups_omitted]
      properties:
        step_seconds: *count
        items: {type: array, description: "One for each step and group, oldest first.", items: {$ref: "#/components/schemas/Tally"}}
        totals: {type: array, description: "One for each group, over the whole window.", items: {$ref: "#/components/schemas/Tally"}}
        groups_omitted: {type: integer}
    Tally:
      allOf:
        - type: object
          required: [group, traces, errors, p50_ms, p95_ms, p99_ms]
          properties:
            timestamp: {type: string, format: date-time, description: The start of the step.}
            group: {type: [string, "null"]}
            traces: {type: [integer, "null"], format: int64, description: Null when calls are counted.}
            errors: {type: integer, format: int64, description: "Traces, or calls, that failed."}
            p50_ms: {type: number, format: double, description: Percentiles of duration are within 2.2%.}
            p95_ms: {type: number, format: double}
            p99_ms: {type: number, format: double}
        - $ref: "#/components/schemas/Totals"
