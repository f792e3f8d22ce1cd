paths:
  /v1/api/monitors:
    post:
      operationId: createMonitor
      tags: [Monitors and objectives]
      summary: Create a monitor
      x-scope: write
      x-audit: none
      x-owner: monitor
      x-uses: [project]
      x-takes: MonitorRequest
      x-creates: Monitor
    get:
      operationId: listMonitors
      tags: [Monitors and objectives]
      summary: List monitors
      description: On one page. Unless `project` is given, those of every project that the key reaches.
      x-scope: read
      x-audit: none
      x-owner: monitor
      x-uses: [project]
      x-gives: MonitorList
  /v1/api/monitors/{monitor_id}:
    get:
      operationId: getMonitor
      tags: [Monitors and objectives]
      summary: Read a monitor
      x-scope: read
      x-audit: none
      x-owner: monitor
      x-uses: [project]
      x-gives: Monitor
    put:
      operationId: replaceMonitor
      tags: [Monitors and objectives]
      summary: Edit a monitor
      description: It keeps its state and history, and its webhook unless the request has one. One from the config file cannot be edited or deleted here.
      x-scope: write
      x-audit: none
      x-owner: monitor
      x-uses: [project]
      x-takes: MonitorRequest
      x-gives: Monitor
    delete:
      operationId: deleteMonitor
      tags: [Monitors and objectives]
      summary: Delete a monitor with its history
      x-scope: admin
      x-audit: delete_monitor
      x-owner: monitor
      x-uses: [project]
      x-gives: Removed
  /v1/api/monitors/{monitor_id}/history:
    get:
      operationId: listMonitorNotices
      tags: [Monitors and objectives]
      summary: List a monitor's notices
      x-scope: read
      x-audit: none
      x-owner: monitor
      x-uses: [project, paging]
      x-gives: NoticeList
  /v1/api/objectives:
    post:
      operationId: createObjective
      tags: [Monitors and objectives]
      summary: Create an objective
      x-scope: write
      x-audit: none
      x-owner: objective
      x-uses: [project]
      x-takes: ObjectiveRequest
      x-creates: Objective
    get:
      operationId: listObjectives
      tags: [Monitors and objectives]
      summary: List objectives
      description: On one page. Unless `project` is given, those of every project that the key reaches.
      x-scope: read
      x-audit: none
      x-owner: objective
      x-uses: [project]
      x-gives: ObjectiveList
  /v1/api/objectives/{objective_id}:
    get:
      operationId: getObjective
      tags: [Monitors and objectives]
      summary: Read an objective
      x-scope: read
      x-audit: none
      x-owner: objective
      x-uses: [project]
      x-gives: Objective
    put:
      operationId: replaceObjective
      tags: [Monitors and objectives]
      summary: Edit an objective
      description: It keeps its state and history, and its webhook unless the request has one. One from the config file cannot be edited or deleted here.
      x-scope: write
      x-audit: none
      x-owner: objective
      x-uses: [project]
      x-takes: ObjectiveRequest
      x-gives: Objective
    delete:
      operationId: deleteObjective
      tags: [Monitors and objectives]
      summary: Delete an objective with its history
      x-scope: admin
      x-audit: delete_objective
      x-owner: objective
      x-uses: [project]
      x-gives: Removed
  /v1/api/objectives/{objective_id}/history:
    get:
      operationId: listObjectiveNotices
      tags: [Monitors and objectives]
      summary: List an objective's notices
      x-scope: read
      x-audit: none
      x-owner: objective
      x-uses: [project, paging]
      x-gives: NoticeList
components:
  schemas:
    AlertRequest:
      type: object
      required: [name]
      properties:
        name: &string {type: string}
        project: {type: string, description: In place of the parameter.}
        filter: &filter {$ref: "#/components/schemas/TraceFilter"}
        webhook_url: {type: string, description: Where notices go; an empty string is nowhere.}
        webhook_secret: {type: string, description: What they are signed with; by default the URL.}
    MonitorRequest:
      allOf:
        - type: object
          required: [metric, threshold]
          properties:
            metric: &metric {type: string, enum: [error_rate, latency, cost, tokens, trace_count, mean_score], x-go-type: string, description: "A share from 0 to 1, milliseconds, dollars, tokens, traces, or a score."}
            percentile: {type: number, format: double, default: 95, description: Of `latency`.}
            score_name: {type: string, description: Of `mean_score`.}
            window: {type: string, default: 5m, description: "From `1m` to `30d`."}
            condition: {type: string, enum: [above, below], x-go-type: string, description: "By default `above`, and for `mean_score` `below`."}
            threshold: &number {type: number, format: double}
            min_count: {type: integer, format: int64, default: 1, description: "With fewer traces or scores in the window, a rate, percentile or mean changes nothing."}
        - $ref: "#/components/schemas/AlertRequest"
    ObjectiveRequest:
      allOf:
        - type: object
          required: [target]
          properties:
            target: {type: number, format: double, description: "The share of traces that must be good, such as 0.99."}
            period: {type: string, default: 30d, description: "From `1d` to `90d`, ending now."}
            max_duration_ms: {type: number, format: double, description: "A good trace has no error and, if this is given, takes no longer."}
        - $ref: "#/components/schemas/AlertRequest"
    Alert:
      type: object
      required: [id, name, project, filter, webhook_host, source, state, since]
      properties:
        id: *string
        name: *string
        project: *string
        filter: *filter
        webhook_host: {type: [string, "null"], description: "The URL is never shown, since it is often a credential."}
        source: {type: string, enum: [api, config], x-go-type: string}
        state: {type: string, enum: [ok, firing], x-go-type: string}
        since: {type: [string, "null"], format: date-time, description: The time of its last notice.}
    Monitor:
      allOf:
        - type: object
          required: [metric, percentile, score_name, window, condition, threshold, min_count, value]
          properties:
            metric: *metric
            percentile: &maybe {type: [number, "null"], format: double}
            score_name: {type: [string, "null"]}
            window: *string
            condition: {type: string, enum: [above, below], x-go-type: string}
            threshold: *number
            min_count: &count {type: integer, format: int64}
            value: {type: [number, "null"], format: double, description: Over the window that ends now; null with too little data.}
        - $ref: "#/components/schemas/Alert"
    MonitorList: {x-list-of: Monitor}
    Objective:
      allOf:
        - type: object
          required: [target, period, max_duration_ms, traces, bad_traces, attained, budget_left, burn_rates]
          properties:
            target: *number
            period: *string
            max_duration_ms: *maybe
            traces: {type: integer, format: int64, description: In the period.}
            bad_traces: *count
            attained: {type: [number, "null"], format: double, description: The share of good traces; null with none at all.}
            budget_left: {type: number, format: double, description: "The share of the error budget that is left: 1 with no bad trace, and below 0 once it is overspent."}
            burn_rates: {type: array, items: {$ref: "#/components/schemas/BurnRate"}}
        - $ref: "#/components/schemas/Alert"
    BurnRate:
      type: object
      description: How many times faster than the target allows the budget is being spent. It fires when both windows of a pair are over the limit.
      required: [short_window, long_window, short, long, limit]
      properties:
        short_window: *string
        long_window: *string
        short: {type: [number, "null"], format: double, description: Null with no trace in the window.}
        long: {type: [number, "null"], format: double, description: Without its worst three minutes in a row.}
        limit: *number
    ObjectiveList: {x-list-of: Objective}
    Notice:
      type: object
      required: [notice_id, state, at, value, threshold, text, delivery, attempts, delivery_error]
      properties:
        notice_id: *string
        state: {type: string, enum: [firing, recovered], x-go-type: string}
        at: {type: string, format: date-time}
        value: {type: number, format: double, description: "What was measured; for an objective, the burn rate."}
        threshold: *number
        text: {type: string, description: The same in a sentence.}
        delivery: {type: string, enum: [none, pending, delivered, abandoned], x-go-type: string, description: "`none` if there was no webhook."}
        attempts: *count
        delivery_error: {type: [string, "null"], description: Why the last attempt failed.}
    NoticeList: {x-list-of: Notice}
