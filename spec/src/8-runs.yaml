paths:
  /v1/api/definitions:
    post:
      operationId: registerDefinition
      tags: [Runs]
      summary: Register a workflow
      description: A changed definition is a new version (201). One that equals the latest gives that version (200). Without `--runs`, every route of this group answers 501.
      x-scope: execute
      x-audit: none
      x-uses: [project]
      x-takes: Workflow
      x-creates: Definition
      x-gives: Definition
    get:
      operationId: listDefinitions
      tags: [Runs]
      summary: List the workflows
      description: The latest version of each, by name, on one page.
      x-scope: read
      x-audit: none
      x-uses: [project]
      x-gives: DefinitionList
  /v1/api/definitions/{name}:
    get:
      operationId: getDefinition
      tags: [Runs]
      summary: Read a workflow's steps
      x-scope: read
      x-audit: none
      x-uses: [project]
      x-query:
        version: {type: integer, minimum: 1, maximum: 1000000000, description: By default the latest.}
      x-gives: DefinitionDetail
  /v1/api/runs:
    post:
      operationId: startRun
      tags: [Runs]
      summary: Start a run
      description: An `idempotency_key` (or `Idempotency-Key` header) that a stored run holds gives that run, with 200.
      x-scope: execute
      x-audit: none
      x-uses: [project]
      x-takes: RunRequest
      x-creates: RunDetail
      x-gives: RunDetail
    get:
      operationId: listRuns
      tags: [Runs]
      summary: List runs
      x-scope: read
      x-audit: list_runs
      x-uses: [project, paging, correlation]
      x-query:
        status: {type: string, enum: [running, waiting, succeeded, failed, cancelled]}
        definition: {type: string, description: A workflow's name.}
        waiting_for: {type: string, description: A signal's name.}
        parent_id: {type: string, description: Only this run's children.}
      x-gives: RunList
  /v1/api/runs/{run_id}:
    get:
      operationId: getRun
      tags: [Runs]
      summary: Read a run
      x-scope: read
      x-audit: get_run
      x-any-project: true
      x-gives: RunDetail
  /v1/api/runs/{run_id}/steps:
    get:
      operationId: listRunSteps
      tags: [Runs]
      summary: List all of a run's steps
      description: Oldest first.
      x-scope: read
      x-audit: get_run
      x-any-project: true
      x-uses: [paging]
      x-gives: RunStepList
  /v1/api/runs/{run_id}/events:
    get:
      operationId: listRunEvents
      tags: [Runs]
      summary: Read a run's history
      description: Oldest first.
      x-scope: read
      x-audit: list_run_events
      x-any-project: true
      x-uses: [paging]
      x-gives: RunEventList
  /v1/api/runs/{run_id}/steps/{step}/cause:
    get:
      operationId: getStepCause
      tags: [Runs]
      summary: See why a step ran, waits or failed
      description: "`step` is the step's `key`."
      x-scope: read
      x-audit: get_step_cause
      x-any-project: true
      x-gives: StepCause
  /v1/api/runs/{run_id}/signals/{name}:
    post:
      operationId: signalRun
      tags: [Runs]
      summary: Send a run a signal
      description: |
        The body is the payload; none is null. It goes to the step that has waited longest for this name, or is kept for the next that does.
        A repeat with the same `Idempotency-Key` header does nothing. A finished run answers 409.
      x-scope: execute
      x-audit: signal_run
      x-any-project: true
      x-takes: JSON
      x-gives: RunReceipt
  /v1/api/runs/{run_id}/cancel:
    post:
      operationId: cancelRun
      tags: [Runs]
      summary: Cancel a run and its children
      description: It is safe to repeat. A run that has succeeded or failed answers 409.
      x-scope: execute
      x-audit: cancel_run
      x-any-project: true
      x-gives: RunReceipt
  /v1/api/runs/{run_id}/retry:
    post:
      operationId: retryRun
      tags: [Runs]
      summary: Resume a failed run at its failed step
      description: Any other run answers 409, as do a child run and one whose failure was compensated.
      x-scope: execute
      x-audit: retry_run
      x-any-project: true
      x-gives: RunReceipt
  /v1/api/steps/claim:
    post:
      operationId: claimSteps
      tags: [Workers]
      summary: Take tasks to work on
      description: A long poll over every project that the key reaches, unless the body names one. It answers as soon as there is a task, or with no leases after `wait_ms`.
      x-scope: worker
      x-audit: none
      x-any-project: true
      x-takes: Claim
      x-gives: Leases
  /v1/api/leases/{lease_id}/start:
    post:
      operationId: startLease
      tags: [Workers]
      summary: Say that the work begins
      description: Optional. The attempt's span and its `timeout` then count from now, not from the claim. It extends the lease as a heartbeat does.
      x-scope: worker
      x-audit: none
      x-any-project: true
      x-gives: LeaseState
  /v1/api/leases/{lease_id}/heartbeat:
    post:
      operationId: heartbeatLease
      tags: [Workers]
      summary: Extend a lease
      description: By the claim's `lease_ms`, from now. A lease that has ended answers 409, unless its step was cancelled.
      x-scope: worker
      x-audit: none
      x-any-project: true
      x-gives: LeaseState
  /v1/api/leases/{lease_id}/complete:
    post:
      operationId: completeLease
      tags: [Workers]
      summary: Record a task's output
      description: A repeat answers as the first did, and changes nothing. A lease that has ended in any other way answers 409.
      x-scope: worker
      x-audit: none
      x-any-project: true
      x-takes: Completion
      x-gives: LeaseReceipt
  /v1/api/leases/{lease_id}/fail:
    post:
      operationId: failLease
      tags: [Workers]
      summary: Record that an attempt failed
      x-scope: worker
      x-audit: none
      x-any-project: true
      x-takes: AttemptFailure
      x-gives: LeaseReceipt
components:
  schemas:
    Workflow:
      type: object
      required: [name, steps]
      properties:
        name: {type: string}
        description: {type: string}
        steps: &steps {type: array, items: {$ref: "#/components/schemas/WorkflowStep"}}
        output: {type: string, description: "An expression; by default, the last step's output."}
    WorkflowStep:
      type: object
      description: Each kind takes its own fields, and `on_error` and `rethrow`. Expressions are CEL; durations are like `30s`, `72h` or `3d`.
      required: [id, kind]
      properties:
        id: {type: string, description: Unique in the workflow.}
        kind: {type: string, description: "`task`, `sleep`, `wait`, `set`, `branch`, `loop`, `parallel`, `map` or `child`."}
        task: {type: string, description: "`task`: the name that workers know it by."}
        queue: {type: string, description: "`task`: by default `default`."}
        input: {type: string, description: "`task`, `child`: an expression; by default, the run's input."}
        retry: {$ref: "#/components/schemas/WorkflowRetry"}
        timeout: {type: string, description: "`task`: for each attempt. `wait`: for the signal."}
        duration: {type: string, description: "`sleep`."}
        until: {type: string, description: "`sleep`: an RFC 3339 time, or an expression for one."}
        signal: {type: string, description: "`wait`."}
        on_timeout: *steps
        values: {type: object, additionalProperties: {type: string}, description: "`set`: an expression for each key of the state to write."}
        cases: {type: array, items: {$ref: "#/components/schemas/WorkflowCase"}}
        else: *steps
        while: {type: string, description: "`loop`: checked before each turn."}
        max: {type: integer, description: "`loop`: the most turns."}
        branches: {type: object, additionalProperties: *steps}
        items: {type: string, description: "`map`: an expression for a list."}
        concurrency: {type: integer, description: "`map`: by default, all items at once."}
        steps: *steps
        definition: {type: string, description: "`child`: a workflow's name."}
        version: {type: integer, description: "`child`: by default, the latest when the step begins."}
        on_error: *steps
        rethrow: {type: boolean, description: "Fail after the `on_error` steps, in place of going on."}
    WorkflowRetry:
      type: object
      properties:
        attempts: {type: integer, description: By default 3.}
        backoff: {type: string, description: "The first pause, which then doubles; by default `1s`."}
        max_backoff: {type: string, description: "By default `10m`, or `backoff` if that is longer."}
    WorkflowCase:
      type: object
      required: [when, steps]
      properties:
        when: {type: string}
        steps: *steps
    Definition:
      type: object
      required: [project, name, version, created_at]
      properties:
        project: {type: string}
        name: {type: string}
        version: {type: integer}
        created_at: &time {type: string, format: date-time}
    DefinitionList: {x-list-of: Definition}
    DefinitionDetail:
      allOf:
        - $ref: "#/components/schemas/Definition"
        - type: object
          required: [definition]
          properties:
            definition: {allOf: [{$ref: "#/components/schemas/Workflow"}], x-go-type: json.RawMessage, x-go-name: Workflow}
    RunRequest:
      type: object
      required: [definition]
      properties:
        definition: {type: string, description: A workflow's name.}
        version: {type: integer, description: By default the latest.}
        input: &json {$ref: "#/components/schemas/JSON"}
        idempotency_key: {type: string}
        correlation: &correlation {type: object, additionalProperties: {type: string}, description: "Correlation fields, such as `user_id` and `session_id`."}
    RunError:
      type: object
      required: [code, message]
      properties:
        code: {type: string, description: "`task_failed`, `timeout`, `lease_expired`, `expression`, `limit` or `child_failed`."}
        message: {type: string}
        step: {type: string, description: The key of the step at which it arose.}
    Run:
      type: object
      required: [id, project, definition, version, status, input, state, output, correlation, trace_id, parent_id, waiting_for, step_count, event_count, started_at, updated_at, ended_at]
      properties:
        id: {type: string, description: "It begins with the time of the start, so its end tells runs apart best."}
        project: {type: string}
        definition: {type: string}
        version: {type: integer}
        status: &status {type: string, description: "`running`, `waiting` (for signals, timers or children only), `succeeded`, `failed` or `cancelled`."}
        input: *json
        state: *json
        output: *json
        omitted: &omitted {type: boolean, description: "A payload here reads null, since those before it fill the answer's 8 MiB."}
        error: &error {$ref: "#/components/schemas/RunError"}
        correlation: *correlation
        idempotency_key: {type: string}
        trace_id: {type: string, description: A child run shares its parent's trace. The trace appears when the first attempt ends.}
        parent_id: {type: [string, "null"]}
        parent_step: {type: string, description: The key of the parent's step that started it.}
        waiting_for: {type: array, items: {type: string}, description: The signals that its steps wait for.}
        step_count: {type: integer}
        event_count: {type: integer}
        started_at: *time
        updated_at: *time
        ended_at: &ended {type: [string, "null"], format: date-time}
    RunList: {x-list-of: Run}
    RunDetail:
      allOf:
        - $ref: "#/components/schemas/Run"
        - type: object
          required: [steps]
          properties:
            steps: {type: array, items: {$ref: "#/components/schemas/RunStep"}, description: "The first 1,000 that the run has reached, oldest first."}
    RunStep:
      type: object
      required: [key, id, kind, status, attempts, input, output, started_at, ended_at]
      properties:
        key: {type: string, description: "The `id`, and then the turn or item of each `loop` and `map` around it, from 0: `fetch`, `fetch.3`."}
        id: {type: string}
        kind: {type: string}
        parent: {type: string, description: The key of the step that holds it.}
        status: {type: string, description: "`pending` (about to begin), `queued`, `running`, `retrying`, `waiting`, `succeeded`, `failed` or `cancelled`."}
        attempts: {type: integer, description: "Each has a span. It is 0 for `set`, `branch`, `loop`, `parallel` and `map`."}
        input: *json
        output: *json
        omitted: *omitted
        error: *error
        task: {type: string}
        queue: {type: string}
        signal: {type: string}
        child_run_id: {type: string}
        span_id: {type: string, description: Of the latest attempt.}
        items: {type: integer, description: "A `map`'s items, or a `parallel`'s branches."}
        done: {type: integer, description: "How many of those, or of a `loop`'s turns, have succeeded."}
        due_at: {type: string, format: date-time, description: "When its sleep, wait, pause or lease ends."}
        started_at: *time
        ended_at: *ended
    RunStepList: {x-list-of: RunStep}
    RunEvent:
      type: object
      required: [seq, at, type]
      properties:
        seq: {type: integer, description: From 1.}
        at: *time
        type:
          type: string
          description: |
            `run_started`, `run_succeeded`, `run_failed`, `run_cancelled`, `run_retried`, `signal_received`, `step_started`,
            `step_succeeded`, `step_failed`, `step_cancelled`, `step_caught` (its `on_error` or `on_timeout` steps begin), `attempt_claimed` or `attempt_failed`.
        step: {type: string, description: A step's key.}
        attempt: {type: integer}
        detail: {type: string, description: "In a few words, such as the case that was taken; for `signal_received`, the signal's name."}
        by: {$ref: "#/components/schemas/RunActor"}
        payload: *json
        omitted: *omitted
        error: *error
    RunActor:
      type: object
      description: Who did it, as in the audit log.
      required: [principal]
      properties:
        principal: {type: string}
        key_name: {type: string}
        subject: {type: string}
    RunEventList: {x-list-of: RunEvent}
    StepCause:
      type: object
      required: [step, summary, events, values]
      properties:
        step: {$ref: "#/components/schemas/RunStep"}
        summary: {type: string, description: In plain words.}
        events: {type: array, items: {$ref: "#/components/schemas/RunEvent"}, description: "The step's own, and those that led to it, oldest first."}
        values: {type: array, items: {$ref: "#/components/schemas/StepValue"}}
    StepValue:
      type: object
      description: An expression of the step or of one around it, or something that it read, with its value at the time. A list, an object or a long text is only described.
      required: [step, field, expression, value]
      properties:
        step: {type: string}
        field: {type: string}
        expression: {type: string}
        value: {type: string}
    RunReceipt:
      type: object
      required: [id, status]
      properties:
        id: {type: string}
        status: *status
    Claim:
      type: object
      properties:
        project: {type: string, description: "By default, every one that the key reaches."}
        queue: {type: string, description: "By default `default`."}
        tasks: {type: array, items: {type: string}, description: "By default, any."}
        max: {type: integer, description: "The most leases, up to 100; by default 1."}
        wait_ms: {type: integer, description: "Up to 60000; by default 0."}
        lease_ms: {type: integer, description: "From 100 to 86400000; by default 30000."}
        omit_steps: {type: boolean, description: "Leave `steps` empty, for a worker that needs only `input`."}
    Leases:
      type: object
      required: [leases]
      properties:
        leases: {type: array, items: {$ref: "#/components/schemas/Lease"}}
    Lease:
      type: object
      required: [lease_id, project, run_id, step_id, step_key, task, attempt, input, steps, correlation, idempotency_key, traceparent, expires_at]
      properties:
        lease_id: {type: string, description: "Opaque, and safe in a path as it is."}
        project: {type: string, description: Where the worker's own spans should go.}
        run_id: {type: string}
        step_id: {type: string}
        step_key: {type: string}
        task: {type: string}
        attempt: {type: integer, description: From 1.}
        input: *json
        steps: {type: object, x-go-type: json.RawMessage, description: "The outputs so far, by step id, up to 16 MiB in all."}
        omitted_steps: {type: array, items: {type: string}, description: "The ids of the earlier steps that `steps` had no room for, if any."}
        correlation: *correlation
        idempotency_key: {type: string, description: "The same for each attempt; it differs by run, step, turn and item."}
        traceparent: {type: string, description: "W3C, naming this attempt's span."}
        expires_at: *time
    LeaseState:
      type: object
      required: [cancelled, expires_at]
      properties:
        cancelled: {type: boolean, description: "Stop working: no result will be taken."}
        expires_at: *time
    Completion:
      type: object
      properties:
        output: *json
    AttemptFailure:
      type: object
      required: [error]
      properties:
        error: {type: string}
        retryable: {type: boolean, description: By default true.}
    LeaseReceipt:
      type: object
      required: [accepted]
      properties:
        accepted: {type: boolean}
