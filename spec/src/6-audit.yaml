paths:
  /v1/api/audit:
    get:
      operationId: listAudit
      tags: [Audit]
      summary: Read the audit log
      x-scope: admin
      x-audit: none
      x-uses: [project, paging, window]
      x-query:
        seq: {type: integer, minimum: 1}
        principal: {type: string}
        key_name: {type: string}
        subject: {type: string}
        action: {type: string}
        target: {type: string, description: "A trace id also finds the lists that served the trace, and a raw user id its digest."}
        outcome: {type: string, enum: [served, refused]}
      x-gives: AuditList
  /v1/api/audit/verify:
    get:
      operationId: verifyAudit
      tags: [Audit]
      summary: Check the audit log's hash chains
      x-scope: admin
      x-audit: none
      x-uses: [project]
      x-gives: AuditVerdict
components:
  schemas:
    AuditRow:
      type: object
      required: [seq, writer, at, principal, key_name, subject, action, project, target, trace_ids, outcome, hash]
      properties:
        seq: {type: integer, format: int64, description: "Its place in its chain, from 1."}
        writer: {type: string, description: Names the chain.}
        at: {type: string, format: date-time}
        principal: {type: string, description: "The first 16 hex digits of the key's SHA-256, or `anonymous`."}
        key_name: {type: string}
        subject: {type: string, description: The person whom a trusted proxy named.}
        action: {type: string}
        project: {type: string}
        target: {type: string}
        trace_ids: {type: array, items: {type: string}, description: "The traces that were served or erased; `*` stands for any."}
        outcome: {type: string, description: "`served` or `refused`."}
        detail: {$ref: "#/components/schemas/JSON", description: "In the gateway's rows: `request_id`, the true `reason`, the deciding `policies`, hashes and `trace_id`."}
        hash: {type: string}
    AuditList: {x-list-of: AuditRow}
    AuditHead:
      type: object
      required: [writer, seq, hash]
      properties:
        writer: {type: string}
        seq: {type: integer, format: int64}
        hash: {type: string}
    AuditBreak:
      type: object
      description: The first row that is not as it was written.
      required: [writer, seq, problem]
      properties:
        writer: {type: string}
        seq: {type: integer, format: int64}
        problem: {type: string, description: "`altered` or `missing`."}
    AuditVerdict:
      type: object
      required: [project, intact, rows, heads]
      properties:
        project: {type: string}
        intact: {type: boolean}
        rows: {type: integer, format: int64, description: Rows that were found sound.}
        heads: {type: array, items: {$ref: "#/components/schemas/AuditHead"}}
        broken: {$ref: "#/components/schemas/AuditBreak"}
