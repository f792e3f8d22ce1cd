paths:
  /v1/api/traces:
    get:
      operationId: listTraces
      tags: [Traces]
      summary: List traces
      description: Words of `q` may lie anywhere in a trace's spans and logs.
      x-scope: read
      x-audit: search_traces
      x-audit-when: [q, previews]
      x-uses: [project, paging, window, correlation, trace filters, search]
      x-query:
        sort: {type: string, enum: [newest, oldest, duration, cost, tokens], default: newest, description: A quantity puts the largest first.}
        trace_id: {type: string, description: "Only this trace: a way to watch it grow without reading its payloads."}
        previews: {type: boolean, description: Add the start of each question and answer.}
      x-gives: TraceList
  /v1/api/traces/{trace_id}:
    get:
      operationId: getTrace
      tags: [Traces]
      summary: Read a trace
      description: Spans come by start time, a parent before its children.
      x-scope: read
      x-audit: get_trace
      x-uses: [project]
      x-gives: TraceDetail
    delete:
      operationId: deleteTrace
      tags: [Traces]
      summary: Delete a trace
      description: The trace and all that hangs on it, at once. With nothing stored it answers 404.
      x-scope: admin
      x-audit: delete_trace
      x-uses: [project]
      x-gives: Deletion
  /v1/api/spans:
    get:
      operationId: listSpans
      tags: [Traces]
      summary: List spans
      description: A span inherits the correlation fields that it lacks from its trace. Words of `q` must all lie in the span.
      x-scope: read
      x-audit: list_spans
      x-uses: [project, paging, window, correlation, trace filters, search]
      x-query:
        type: {type: string, enum: &types [agent_run, model_generation, embedding, tool_call, retrieval, guardrail, workflow_run, workflow_step, generic]}
        trace_id: {type: string}
      x-gives: SpanList
components:
  schemas:
    Correlation:
      type: object
      description: What every signal and trace carries.
      required: [project, environment, service_name, service_version, session_id, thread_id, user_id, resource_id, run_id, request_id, experiment_id, release, received_at]
      properties:
        project: {type: string}
        environment: &text {type: [string, "null"]}
        service_name: *text
        service_version: *text
        session_id: *text
        thread_id: *text
        user_id: {type: [string, "null"], description: "A digest, unless redaction is off."}
        resource_id: *text
        run_id: *text
        request_id: *text
        experiment_id: *text
        release: *text
        received_at: &time {type: string, format: date-time}
    Origin:
      type: object
      description: Where a signal that came by OTLP was made.
      properties:
        resource: {$ref: "#/components/schemas/JSON", description: The resource's attributes.}
        scope: {$ref: "#/components/schemas/JSON", description: "The instrumentation's `name`, `version` and `attributes`."}
    Usage:
      type: object
      required: [input_tokens, output_tokens, cached_input_tokens, cache_write_tokens, reasoning_tokens]
      properties:
        input_tokens: {type: integer, format: int64, description: Includes both cache counts.}
        output_tokens: {type: integer, format: int64, description: Includes reasoning.}
        cached_input_tokens: &count {type: integer, format: int64}
        cache_write_tokens: *count
        reasoning_tokens: *count
    Totals:
      type: object
      required: [model_calls, tool_calls, unpriced_calls, usage, cost_usd]
      properties:
        model_calls: {type: integer, format: int64, description: "Generations and embeddings, each counted once."}
        tool_calls: *count
        unpriced_calls: {type: integer, format: int64, description: Model calls that `cost_usd` leaves out.}
        usage: {$ref: "#/components/schemas/Usage"}
        cost_usd: {type: [number, "null"], format: double, description: Null when nothing has a price.}
    Trace:
      description: A projection of a trace's spans. It holds no payload.
      allOf:
        - type: object
          required: [trace_id, name, status, started_at, ended_at, duration_ms, span_count, models, tags]
          properties:
            trace_id: {type: string}
            name: {type: string, description: "The root span's, else the earliest span's."}
            status: {type: string, description: "`error` if any span failed, else `ok`."}
            started_at: *time
            ended_at: *time
            duration_ms: &millis {type: number, format: double}
            span_count: *count
            models: &texts {type: array, items: {type: string}}
            tags: *texts
            preview: {$ref: "#/components/schemas/Preview"}
        - $ref: "#/components/schemas/Totals"
        - $ref: "#/components/schemas/Correlation"
    Preview:
      type: object
      description: The first 200 characters of each; only with `previews=true`.
      required: [question, answer]
      properties:
        question: {type: string}
        answer: {type: string}
    Span:
      allOf:
        - type: object
          required: [trace_id, span_id, parent_span_id, name, type, started_at, ended_at, duration_ms, status, error, input, output, attributes, metadata, events, links, tags, model, provider, usage, cost_usd, time_to_first_token_ms]
          properties:
            trace_id: {type: string, description: 32 hex digits.}
            span_id: {type: string, description: 16 hex digits.}
            parent_span_id: *text
            name: {type: string}
            type: {type: string, enum: *types, x-go-type: string}
            started_at: *time
            ended_at: *time
            duration_ms: *millis
            status: {type: string, description: "`ok` or `error`."}
            error: {oneOf: [{$ref: "#/components/schemas/SpanError"}, {type: "null"}]}
            input: {$ref: "#/components/schemas/JSON", description: "For a model call, messages as `[{role, parts}]`."}
            output: &json {$ref: "#/components/schemas/JSON"}
            attributes: {$ref: "#/components/schemas/JSON", description: An object of the attributes that no other field took.}
            metadata: *json
            events: {type: array, items: {$ref: "#/components/schemas/Event"}}
            links: {type: array, items: {$ref: "#/components/schemas/Link"}}
            tags: *texts
            model: *text
            provider: *text
            response_id: {type: string, description: The provider's id for its answer.}
            tool_name: {type: string, description: "Of a tool call; by default, its name."}
            usage: {oneOf: [{$ref: "#/components/schemas/Usage"}, {type: "null"}], description: A trace adds up only that of its model calls.}
            cost_usd: {type: [number, "null"], format: double, description: "Null for an unknown model, and for a span that only encloses others."}
            time_to_first_token_ms: {type: [number, "null"], format: double}
        - $ref: "#/components/schemas/Correlation"
        - $ref: "#/components/schemas/Origin"
    SpanError:
      type: object
      required: [type, message, stack]
      properties:
        type: {type: string}
        message: {type: string}
        stack: {type: string}
    Event:
      type: object
      required: [name, attributes]
      properties:
        name: {type: string}
        timestamp: *time
        attributes: *json
    Link:
      type: object
      required: [trace_id, span_id, attributes]
      properties:
        trace_id: {type: string}
        span_id: {type: string}
        attributes: *json
    TraceDetail:
      type: object
      required: [trace, spans, scores]
      properties:
        trace: {$ref: "#/components/schemas/Trace"}
        spans: {type: array, items: {$ref: "#/components/schemas/Span"}}
        scores: {type: array, items: {$ref: "#/components/schemas/Score"}}
    TraceList: {x-list-of: Trace}
    SpanList: {x-list-of: Span}
