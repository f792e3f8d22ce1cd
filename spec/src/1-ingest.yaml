paths:
  /v1/traces:
    post: &otlp
      operationId: exportTraces
      tags: [Ingest]
      summary: Send spans by OTLP
      description: Protobuf or JSON; plain, gzip or zstd. Answers and failures are as the OTLP specification says.
      x-scope: ingest
      x-audit: none
      x-protocol: otlp
      x-uses: [project]
      requestBody:
        required: true
        content: {application/x-protobuf: {}, application/json: {}}
      responses:
        "200":
          description: Stored. `partial_success` counts any signals that were rejected.
          content: {application/x-protobuf: {}, application/json: {}}
  /v1/logs:
    post: {<<: *otlp, operationId: exportLogs, summary: Send logs by OTLP, description: As `/v1/traces`.}
  /v1/metrics:
    post: {<<: *otlp, operationId: exportMetrics, summary: Send metrics by OTLP, description: As `/v1/traces`.}
  /api/public/otel/v1/traces:
    post: {<<: *otlp, operationId: exportLangfuseTraces, summary: Send spans from a Langfuse SDK, description: "As `/v1/traces`. Other `/api/public` routes answer 501."}
  /v1/ingest:
    post:
      operationId: ingest
      tags: [Ingest]
      summary: Send any of the six signals as JSON
      description: A bad signal is rejected with its reason, and the rest are stored. Scores, feedback and notes need the write scope too.
      x-scope: ingest
      x-audit: none
      x-uses: [project]
      x-takes: Batch
      x-gives: IngestResult
components:
  schemas:
    Batch:
      type: object
      description: |
        Signals in the shapes that the API returns, in which most fields may be left out. A span needs
        `trace_id`, `span_id`, `name` and `started_at`; it may give `duration_ms` for `ended_at`. A missing
        `id` or `timestamp` is filled in. A signal sent again with its ids replaces the earlier copy.
        An unknown field rejects its signal. A bare `NaN` or `Infinity` is kept as a string, and nesting is cut at 1,000 levels.
      properties:
        spans: {type: array, items: {$ref: "#/components/schemas/JSON"}}
        logs: {type: array, items: {$ref: "#/components/schemas/JSON"}}
        metrics: {type: array, items: {$ref: "#/components/schemas/JSON"}}
        scores: {type: array, items: {$ref: "#/components/schemas/JSON"}}
        feedback: {type: array, items: {$ref: "#/components/schemas/JSON"}}
        aspect_notes: {type: array, items: {$ref: "#/components/schemas/JSON"}}
    IngestResult:
      type: object
      required: [accepted, sampled_out, rejected, rejected_count]
      properties:
        accepted: {type: integer, description: Signals that are now durable and readable.}
        sampled_out: {type: integer}
        rejected: {type: array, description: "The first 1,000.", items: {$ref: "#/components/schemas/Rejection"}}
        rejected_count: {type: integer}
    Rejection:
      type: object
      required: [signal, index, reason]
      properties:
        signal: {type: string, description: "`span`, `log`, `metric`, `score`, `feedback` or `aspect_note`."}
        index: {type: integer, description: "Its place in its own list, from 0."}
        reason: {type: string}
