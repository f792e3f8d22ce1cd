paths:
  /v1/api/logs:
    get:
      operationId: listLogs
      tags: [Logs and metrics]
      summary: List logs
      x-scope: read
      x-audit: list_logs
      x-uses: [project, paging, window, correlation, attachment, search]
      x-query:
        level: {type: string, description: "`trace`, `debug`, `info`, `warn`, `error` or `fatal`: that level only."}
      x-gives: LogList
  /v1/api/metrics:
    get:
      operationId: listMetrics
      tags: [Logs and metrics]
      summary: List metric points
      x-scope: read
      x-audit: none
      x-uses: &named [project, paging, window, correlation, attachment]
      x-query: &name
        name: {type: string}
      x-gives: MetricList
  /v1/api/metrics/names:
    get:
      operationId: listMetricNames
      tags: [Logs and metrics]
      summary: List the metrics' names
      x-scope: read
      x-audit: none
      x-uses: [project]
      x-query:
        limit: {type: integer, minimum: 1, maximum: 10000, default: 1000, description: "The most names to return, in byte order."}
      x-gives: MetricNames
  /v1/api/metrics/series:
    get:
      operationId: getMetricSeries
      tags: [Logs and metrics]
      summary: Read a metric by step
      description: Delta and cumulative senders give the same series. Steps with no point are left out.
      x-scope: read
      x-audit: none
      x-uses: [project, window, correlation]
      x-query:
        name: {type: string, required: true}
        step: {type: string, format: step, default: 1m, description: "Such as `30s`, `5m`, `1h` or `1d`, or a number of seconds."}
        group_by: {type: string, description: A correlation field or a label.}
      x-gives: SeriesList
  /v1/api/scores:
    get:
      operationId: listScores
      tags: [Judgements]
      summary: List scores
      x-scope: read
      x-audit: list_scores
      x-uses: *named
      x-query: *name
      x-gives: ScoreList
    post:
      operationId: createScore
      tags: [Judgements]
      summary: Add a score
      description: Takes a `Score`, of which `name` and `value` are needed, and answers with it as stored.
      x-scope: write
      x-audit: none
      x-uses: [project]
      x-takes: JSON
      x-creates: Score
  /v1/api/feedback:
    get:
      operationId: listFeedback
      tags: [Judgements]
      summary: List feedback
      x-scope: read
      x-audit: list_feedback
      x-uses: *named
      x-query: *name
      x-gives: FeedbackList
    post:
      operationId: createFeedback
      tags: [Judgements]
      summary: Add feedback
      description: Takes a `Feedback`, of which `value` or `comment` is needed, and answers with it as stored.
      x-scope: write
      x-audit: none
      x-uses: [project]
      x-takes: JSON
      x-creates: Feedback
  /v1/api/traces/{trace_id}/aspect-notes:
    get:
      operationId: listAspectNotes
      tags: [Judgements]
      summary: List a trace's aspect notes
      x-scope: read
      x-audit: read_trace_aspect_notes
      x-uses: [project, paging, window]
      x-query:
        aspect: {type: string, enum: &aspects [goal, sentiment, behavior, outcome]}
      x-gives: AspectNoteList
    post:
      operationId: createAspectNote
      tags: [Judgements]
      summary: Add an aspect note
      description: Takes an `AspectNote`, of which `aspect` and `text` are needed, and answers with it as stored.
      x-scope: write
      x-audit: none
      x-uses: [project]
      x-takes: JSON
      x-creates: AspectNote
components:
  schemas:
    Record:
      description: What every signal but a span carries.
      allOf:
        - type: object
          required: [id, timestamp, trace_id, span_id]
          properties:
            id: {type: string}
            timestamp: &time {type: string, format: date-time}
            trace_id: &text {type: [string, "null"]}
            span_id: *text
        - $ref: "#/components/schemas/Correlation"
        - $ref: "#/components/schemas/Origin"
    Log:
      allOf:
        - type: object
          required: [level, message, fields]
          properties:
            level: {type: string}
            message: {type: string, description: "Redaction rules leave it alone; put what is sensitive in `fields`."}
            fields: &json {$ref: "#/components/schemas/JSON"}
            input: {$ref: "#/components/schemas/JSON", description: Messages that this log gives to the model call that it hangs on.}
            output: *json
        - &record {$ref: "#/components/schemas/Record"}
    Metric:
      allOf:
        - type: object
          required: [name, kind, unit, labels]
          properties:
            name: {type: string}
            kind: {type: string, description: "`counter`, `gauge` or `histogram`."}
            value: {$ref: "#/components/schemas/JSON", description: "A number, or `\"NaN\"`, `\"Infinity\"` or `\"-Infinity\"`."}
            histogram: {$ref: "#/components/schemas/Histogram"}
            unit: {type: string}
            labels: *json
            temporality: {type: string, description: "`delta` (the default) or `cumulative`; a gauge has none."}
            started_at: {type: string, format: date-time, description: When the sender began to count.}
        - *record
    Histogram:
      type: object
      required: [count, sum, min, max, bounds, counts]
      properties:
        count: {type: integer, format: int64}
        sum: &number {type: number, format: double}
        min: {type: [number, "null"], format: double}
        max: {type: [number, "null"], format: double}
        bounds: {type: array, items: *number, description: Each bucket's inclusive upper end.}
        counts: {type: array, items: {type: integer, format: int64}, description: One more than there are bounds.}
    Score:
      allOf:
        - type: object
          required: [name, value, reason, scorer, metadata]
          properties:
            name: {type: string}
            value: *number
            reason: *text
            scorer: *text
            metadata: *json
        - *record
    Feedback:
      allOf:
        - type: object
          required: [name, value, comment, author_id, metadata]
          properties:
            name: {type: string}
            value: {$ref: "#/components/schemas/JSON", description: "A number, a boolean or a string."}
            comment: *text
            author_id: {type: [string, "null"], description: "A digest, unless redaction is off."}
            metadata: *json
        - *record
    AspectNote:
      allOf:
        - type: object
          required: [aspect, text]
          properties:
            aspect: {type: string, enum: *aspects, x-go-type: string}
            text: {type: string}
        - *record
    LogList: {x-list-of: Log}
    MetricList: {x-list-of: Metric}
    ScoreList: {x-list-of: Score}
    FeedbackList: {x-list-of: Feedback}
    AspectNoteList: {x-list-of: AspectNote}
    MetricNames:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {type: string}}
    SeriesList:
      type: object
      required: [name, step_seconds, items]
      properties:
        name: {type: string}
        step_seconds: {type: integer, format: int64}
        items: {type: array, items: {$ref: "#/components/schemas/Series"}}
    Series:
      type: object
      required: [group, kind, unit, points]
      properties:
        group: *text
        kind: {type: string}
        unit: {type: string}
        points: {type: array, items: {$ref: "#/components/schemas/SeriesPoint"}}
    SeriesPoint:
      type: object
      required: [timestamp, value, count, sum]
      properties:
        timestamp: {type: string, format: date-time, description: The start of the step.}
        value: {type: number, format: double, description: "A counter's increase, a gauge's mean, or the mean of what a histogram observed."}
        count: {type: integer, format: int64, description: "Of points, or of a histogram's observations."}
        sum: *number
