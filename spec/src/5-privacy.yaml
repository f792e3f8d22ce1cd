paths:
  /v1/api/privacy:
    get:
      operationId: getPrivacy
      tags: [Privacy]
      summary: See the redaction rules and retention window in force
      x-scope: read
      x-audit: none
      x-uses: [project]
      x-gives: Privacy
  /v1/api/redaction/preview:
    post:
      operationId: previewRedaction
      tags: [Privacy]
      summary: See what a document would be stored as
      description: Stores nothing.
      x-scope: read
      x-audit: none
      x-uses: [project]
      x-takes: JSON
      x-gives: RedactionPreview
  /v1/api/subjects/{user_id}:
    get:
      operationId: exportSubject
      tags: [Privacy]
      summary: See what is held about a person
      description: Streams exactly the signals that erasing would remove, in the lines of `/export`, and then the person's durable runs as lines of `run`, `run_step` and `run_event`.
      x-scope: admin
      x-audit: export_subject
      x-uses: [project]
      x-query:
        counts_only: {type: boolean, description: "Answer with the report that erasing would give, and change nothing."}
      responses:
        "200":
          description: JSON Lines; with `counts_only`, the report.
          content:
            application/x-ndjson: {}
            application/json: {schema: {$ref: "#/components/schemas/ErasureReport"}}
    delete:
      operationId: eraseSubject
      tags: [Privacy]
      summary: Erase a person
      description: Takes the id as the instrumentation set it, percent-encoded, or its digest. It is safe to repeat.
      x-scope: admin
      x-audit: erase_subject
      x-uses: [project]
      x-gives: ErasureReport
  /v1/api/scrub:
    post:
      operationId: scrub
      tags: [Privacy]
      summary: Remove every erased byte from the files
      description: Rewrites the whole store, whichever project is named, and answers when it is done. Ingest waits meanwhile.
      x-scope: admin
      x-audit: scrub
      x-uses: [project]
      x-gives: ScrubReport
  /v1/api/export:
    get:
      operationId: export
      tags: [Export and import]
      summary: Export signals
      description: |
        One signal a line, in its usual shape, with `signal` naming its kind. With no filter but the window it gives
        the spans of the traces that start in it and every other signal in it; with any other, the traces that pass and all that hangs on them. A stream that fails is cut off, not ended.
      x-scope: read
      x-audit: export
      x-uses: [project, window, correlation, trace filters, search]
      responses: &lines
        "200": {description: JSON Lines., content: {application/x-ndjson: {}}}
  /v1/api/export/all:
    get:
      operationId: exportAll
      tags: [Export and import]
      summary: Export a whole project
      description: |
        The lines of `/export`, and those that another store needs to stand in for this one: `redaction_key` (a key's
        fingerprint), `subject_link` (whom a trace named), `erased_trace` (one whose late signals are refused) and `audit` (a row of the audit log);
        and `dataset`, `dataset_item`, `experiment`, `experiment_result`, `scoring_rule` and `alert` (a monitor or an objective, without its webhook).
      x-scope: admin
      x-audit: export
      x-uses: [project]
      responses: *lines
  /v1/api/import:
    post:
      operationId: import
      tags: [Export and import]
      summary: Restore lines of a whole-project export
      description: |
        Takes lines of `/export/all`, in their order, into the request's project. Signals keep their `received_at`, are redacted
        as ever, and are neither sampled, limited nor forwarded. A rejection's `index` is its line, from 0. It is safe to repeat.
      x-scope: admin
      x-audit: import
      x-uses: [project]
      requestBody: {required: true, content: {application/x-ndjson: {}}}
      x-gives: IngestResult
components:
  schemas:
    Privacy:
      type: object
      required: [project, redaction, public_key, rules, detectors, retention_days]
      properties:
        project: {type: string}
        redaction: {type: boolean, description: "False with `--no-redact`."}
        public_key: {type: boolean, description: "Digests are made under the built-in key, so they can be guessed."}
        rules: {type: array, items: {$ref: "#/components/schemas/RedactionRule"}}
        detectors: &words {type: array, items: {type: string}}
        retention_days: {type: [number, "null"], format: double, description: Null when everything is kept.}
    RedactionRule:
      type: object
      required: [mode, contains, ends_with, except]
      properties:
        mode: {type: string, description: "`mask`, `partial`, `hash` or `drop`."}
        contains: *words
        ends_with: *words
        except: {type: array, items: {type: string}, description: "The rule's own, in place of the default ones."}
    RedactionPreview:
      type: object
      required: [redacted]
      properties:
        redacted: {$ref: "#/components/schemas/JSON"}
    ErasureReport:
      type: object
      required: [project, traces, spans, logs, metrics, scores, feedback, deleted, runs_erased, runs_in_flight, dataset_items_erased, aspect_notes_erased, datasets, deletes_pending, unmatchable_identifiers, unsearched_keys, unattributed_traces, note]
      properties:
        project: {type: string}
        traces: &count {type: integer, format: int64}
        spans: *count
        logs: *count
        metrics: *count
        scores: *count
        feedback: *count
        deleted: {type: integer, format: int64, description: "The sum of traces, spans, logs, metrics, scores and feedback."}
        runs_erased: &none {type: integer, format: int64, description: "0, since the daemon stores none."}
        runs_in_flight: *none
        dataset_items_erased: {type: integer, format: int64, description: "Cases that were emptied, not deleted."}
        aspect_notes_erased: *count
        datasets: {type: array, items: {type: string}, description: The names of their datasets.}
        deletes_pending: &pending {type: boolean, description: Whether the store goes on deleting after this answer.}
        unmatchable_identifiers: {type: integer, format: int64, description: "Rows whose user id is in the other form than this request's: clear against hashed."}
        unsearched_keys: {type: integer, format: int64, description: Redaction keys that have written to the project and are neither current nor listed as previous.}
        unattributed_traces: {type: integer, format: int64, description: Traces that share a session with the person's and name nobody. They are left.}
        note: {type: string, description: "What the counts do and do not show, in plain words."}
    Deletion:
      type: object
      required: [deleted, deletes_pending]
      properties:
        deleted: {type: integer, format: int64, description: "Rows: the trace, its spans, and all that hung on it."}
        deletes_pending: *pending
    ScrubReport:
      type: object
      required: [complete, note]
      properties:
        complete: {type: boolean, description: No erased byte is left in the store's files.}
        note: {type: string}
