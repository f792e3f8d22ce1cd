paths:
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
    delete:
      operationId: eraseSubject
      tags: [Privacy]
      summary: Erase a person
      description: Takes the id as the instrumentation set it, percent-encoded, or its digest. It is safe to repeat.
      x-scope: admin
      x-audit: erase_subject
      x-uses: [project]
      x-gives: ErasureReport
components:
  schemas:
    RedactionPreview:
      type: object
      required: [redacted]
      properties:
        redacted: {$ref: "#/components/schemas/JSON"}
    ErasureReport:
      type: object
      required: [project, traces, spans, logs, metrics, scores, feedback, deleted, aspect_notes_erased]
      properties:
        project: {type: string}
        traces: &count {type: integer, format: int64}
        spans: *count
        logs: *count
        metrics: *count
        scores: *count
        feedback: *count
        deleted: {type: integer, format: int64, description: "The sum of traces, spans, logs, metrics, scores and feedback."}
        aspect_notes_erased: *count
