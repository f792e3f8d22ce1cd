# x-owner names what the route's first id stands for, whose project is then the request's. With no id in
# the path, the handler finds the project: from an id or a name elsewhere in the request, or from the key's reach.
# x-also-scope is a second scope that the key must hold in that project.
paths:
  /v1/api/datasets:
    post:
      operationId: createDataset
      tags: [Datasets]
      summary: Create a dataset
      description: A name that the project has already gives that dataset, with 200.
      x-scope: write
      x-audit: none
      x-owner: dataset
      x-uses: [project]
      x-takes: DatasetRequest
      x-creates: Dataset
      x-gives: Dataset
    get:
      operationId: listDatasets
      tags: [Datasets]
      summary: List datasets
      x-scope: read
      x-audit: none
      x-uses: [project, paging]
      x-gives: DatasetList
  /v1/api/datasets/{dataset_id}:
    get:
      operationId: getDataset
      tags: [Datasets]
      summary: Read a dataset's name and size
      description: Like every route with the id of a dataset, experiment, rule, monitor, objective or theme, it works in the owner's project. `project`, if given, must be that one.
      x-scope: read
      x-audit: none
      x-owner: dataset
      x-uses: [project]
      x-gives: Dataset
    delete:
      operationId: deleteDataset
      tags: [Datasets]
      summary: Delete a dataset with its cases and experiments
      x-scope: admin
      x-audit: delete_dataset
      x-owner: dataset
      x-uses: [project]
      x-gives: Removed
  /v1/api/datasets/{dataset_id}/items:
    post:
      operationId: addDatasetItems
      tags: [Datasets]
      summary: Add cases
      description: |
        Takes `{items}`, a JSON list, JSON Lines or CSV, whatever the `Content-Type`. All are stored, redacted, or none is, and the
        error names the row. A case replaces the one with its `id`.
      x-scope: write
      x-audit: none
      x-owner: dataset
      x-uses: [project]
      x-takes: DatasetItemsRequest
      requestBody: {content: {application/x-ndjson: {}, text/csv: {}}}
      x-creates: DatasetItemsAdded
    get:
      operationId: listDatasetItems
      tags: [Datasets]
      summary: List cases
      x-scope: read
      x-audit: list_dataset_items
      x-owner: dataset
      x-uses: [project, paging]
      x-query:
        sort: &sort {type: string, enum: [newest, oldest], default: newest}
      x-gives: DatasetItemList
  /v1/api/datasets/{dataset_id}/items/{item_id}:
    put:
      operationId: replaceDatasetItem
      tags: [Datasets]
      summary: Edit a case
      description: Replaces its `input`, `expected` and `metadata`. It keeps its place and its link to its source trace.
      x-scope: write
      x-audit: none
      x-owner: dataset
      x-uses: [project]
      x-takes: DatasetItemRequest
      x-gives: DatasetItem
    delete:
      operationId: deleteDatasetItem
      tags: [Datasets]
      summary: Delete a case
      description: Its results in experiments stay.
      x-scope: admin
      x-audit: delete_dataset_item
      x-owner: dataset
      x-uses: [project]
      x-gives: Removed
  /v1/api/datasets/{dataset_id}/export:
    get:
      operationId: exportDataset
      tags: [Datasets]
      summary: Export the cases
      description: Oldest first, in a form that adding cases reads back. No cell of the CSV can become a formula.
      x-scope: read
      x-audit: list_dataset_items
      x-owner: dataset
      x-uses: [project]
      x-query:
        format: {type: string, enum: [jsonl, csv], default: jsonl}
      responses:
        "200": {description: The cases., content: {application/x-ndjson: {}, text/csv: {}}}
  /v1/api/datasets/{dataset_id}/capture:
    post:
      operationId: captureIntoDataset
      tags: [Datasets]
      summary: Make a case of a trace
      description: Copies the stored input, and the output as what is expected. The key must be able to read the source. Capturing the same again replaces the case.
      x-scope: write
      x-audit: capture_into_dataset
      x-owner: dataset
      x-uses: [project]
      x-takes: CaptureRequest
      x-creates: DatasetItem
  /v1/api/experiments:
    post:
      operationId: createExperiment
      tags: [Experiments]
      summary: Begin an experiment
      description: It belongs to its dataset's project.
      x-scope: write
      x-audit: none
      x-owner: dataset
      x-uses: [project]
      x-takes: ExperimentRequest
      x-creates: Experiment
    get:
      operationId: listExperiments
      tags: [Experiments]
      summary: List experiments with their summaries
      x-scope: read
      x-audit: none
      x-uses: [project, paging]
      x-query:
        dataset_id: {type: string}
      x-gives: ExperimentList
  /v1/api/experiments/compare:
    get:
      operationId: compareExperiments
      tags: [Experiments]
      summary: Compare two experiments case by case
      description: The totals cover every case that both ran, whichever page is asked for. Cases come worst change first.
      x-scope: read
      x-audit: list_experiment_results
      x-owner: experiment
      x-uses: [project, paging]
      x-query:
        baseline: {type: string, required: true, description: An experiment's id.}
        candidate: {type: string, required: true, description: Another of the same dataset.}
        change: {type: string, enum: [worse, better, same, unpaired], description: Only these cases.}
      x-gives: Comparison
  /v1/api/experiments/{experiment_id}:
    get:
      operationId: getExperiment
      tags: [Experiments]
      summary: Read an experiment's summary
      x-scope: read
      x-audit: none
      x-owner: experiment
      x-uses: [project]
      x-gives: Experiment
    delete:
      operationId: deleteExperiment
      tags: [Experiments]
      summary: Delete an experiment with its results
      x-scope: admin
      x-audit: delete_experiment
      x-owner: experiment
      x-uses: [project]
      x-gives: Removed
  /v1/api/experiments/{experiment_id}/verdict:
    put:
      operationId: setExperimentVerdict
      tags: [Experiments]
      summary: Say whether an experiment passed
      description: "`mcpd eval` compares with the newest one that passed."
      x-scope: write
      x-audit: none
      x-owner: experiment
      x-uses: [project]
      x-takes: ExperimentVerdict
      x-gives: ExperimentVerdict
  /v1/api/experiments/{experiment_id}/results:
    post:
      operationId: addExperimentResults
      tags: [Experiments]
      summary: Record results
      description: Up to 1,000 at once. Each is redacted, scored by the experiment's scorers, and replaces the one for its case. An experiment with scorers takes the read scope too.
      x-scope: write
      x-audit: evaluate_cases
      x-owner: experiment
      x-uses: [project]
      x-takes: ExperimentResultsRequest
      x-creates: ExperimentResults
    get:
      operationId: listExperimentResults
      tags: [Experiments]
      summary: List results
      x-scope: read
      x-audit: list_experiment_results
      x-owner: experiment
      x-uses: [project, paging]
      x-query:
        sort: *sort
      x-gives: ExperimentResultList
  /v1/api/scorers:
    get:
      operationId: listScorers
      tags: [Scoring]
      summary: List the scorers with their parameters
      x-scope: read
      x-audit: none
      x-any-project: true
      x-gives: ScorerList
  /v1/api/evaluations:
    post:
      operationId: evaluateTraces
      tags: [Scoring]
      summary: Score stored traces
      description: Stores each score on its trace, in place of an earlier one of its name from this route or a rule. A long answer is streamed; if it fails it is cut off, not ended.
      x-scope: write
      x-also-scope: read
      x-audit: evaluate_traces
      x-uses: [project]
      x-takes: EvaluationRequest
      x-gives: Evaluation
  /v1/api/scoring-rules:
    post:
      operationId: createScoringRule
      tags: [Scoring]
      summary: Score new traces as they go quiet
      x-scope: write
      x-also-scope: read
      x-audit: create_scoring_rule
      x-uses: [project]
      x-takes: ScoringRuleRequest
      x-creates: ScoringRule
    get:
      operationId: listScoringRules
      tags: [Scoring]
      summary: List the rules
      x-scope: read
      x-audit: none
      x-uses: [project, paging]
      x-gives: ScoringRuleList
  /v1/api/scoring-rules/{rule_id}:
    delete:
      operationId: deleteScoringRule
      tags: [Scoring]
      summary: Delete a rule
      description: Its scores stay.
      x-scope: admin
      x-audit: delete_scoring_rule
      x-owner: scoring_rule
      x-uses: [project]
      x-gives: Removed
components:
  schemas:
    Removed:
      type: object
      required: [deleted]
      properties:
        deleted: {type: integer, format: int64, description: The thing itself and all that belonged to it.}
    DatasetRequest:
      type: object
      required: [name]
      properties:
        name: &string {type: string}
        description: *string
        project: {type: string, description: In place of the parameter.}
    Dataset:
      type: object
      required: [id, name, description, project, item_count, created_at]
      properties:
        id: *string
        name: *string
        description: *string
        project: *string
        item_count: &count {type: integer, format: int64}
        created_at: &time {type: string, format: date-time}
    DatasetList: {x-list-of: Dataset}
    DatasetItemRequest:
      type: object
      description: Any other field goes into `metadata`.
      required: [input]
      properties:
        id: {type: string, description: Up to 128 bytes; by default a new one.}
        input: &json {$ref: "#/components/schemas/JSON"}
        expected: *json
        metadata: {$ref: "#/components/schemas/JSON", description: An object.}
        source_trace_id: {type: string, description: "A trace of this project, with whose erasure the case is emptied."}
    DatasetItemsRequest:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/DatasetItemRequest"}}
    DatasetItemsAdded:
      type: object
      required: [added, replaced, ids]
      properties:
        added: *count
        replaced: *count
        ids: {type: array, items: *string, description: In the order of the request.}
    DatasetItem:
      type: object
      required: [id, dataset_id, input, expected, metadata, source_trace_id, source_project, erased, created_at]
      properties:
        id: *string
        dataset_id: *string
        input: *json
        expected: *json
        metadata: *json
        source_trace_id: &text {type: [string, "null"]}
        source_project: {type: [string, "null"], description: Set when the source trace is in another project.}
        erased: {type: boolean, description: "An erasure emptied it: the three payloads read `{\"erased\": true}`."}
        created_at: *time
    DatasetItemList: {x-list-of: DatasetItem}
    CaptureRequest:
      type: object
      required: [trace_id]
      properties:
        trace_id: *string
        span_id: {type: string, description: "By default the trace's question and answer: the root span's, else the model calls'."}
        project: {type: string, description: "The trace's; by default the dataset's."}
        expected: {$ref: "#/components/schemas/JSON", description: "In place of the stored output, which for a bad trace is not what is wanted."}
        metadata: *json
    ScorerChoice:
      type: object
      description: A scorer of `/scorers`, with its parameters as further fields.
      required: [name]
      additionalProperties: true
      x-go-type: json.RawMessage
      properties:
        name: *string
        as: {type: string, description: "The score's name, for using one scorer twice."}
    ExperimentRequest:
      type: object
      required: [dataset_id]
      properties:
        dataset_id: *string
        name: {type: string, description: By default the time.}
        scorers: &scorers {type: array, items: {$ref: "#/components/schemas/ScorerChoice"}}
        metadata: *json
    ExperimentVerdict:
      type: object
      required: [verdict]
      properties:
        verdict: {type: string, enum: [passed, failed], x-go-type: string}
    Experiment:
      type: object
      required: [id, name, project, dataset_id, scorers, metadata, verdict, created_at, summary]
      properties:
        id: *string
        name: *string
        project: *string
        dataset_id: *string
        scorers: *scorers
        metadata: *json
        verdict: {type: [string, "null"], description: "`passed` or `failed`, once one was given."}
        created_at: *time
        summary: {$ref: "#/components/schemas/ExperimentSummary"}
    ExperimentSummary:
      type: object
      required: [results, errors, scores, cost_usd, mean_duration_ms]
      properties:
        results: *count
        errors: {type: integer, format: int64, description: Cases on which the user's code failed.}
        scores: {type: array, items: {$ref: "#/components/schemas/ScoreSummary"}}
        cost_usd: &maybe {type: [number, "null"], format: double}
        mean_duration_ms: *maybe
    ScoreSummary:
      type: object
      required: [name, count, errors, mean]
      properties:
        name: *string
        count: *count
        errors: {type: integer, format: int64, description: Cases that the scorer could not score.}
        mean: *maybe
    ExperimentList: {x-list-of: Experiment}
    ExperimentResultRequest:
      type: object
      required: [item_id]
      properties:
        item_id: *string
        output: *json
        error: {type: string, description: Why the user's code failed. Every scorer then gives 0.}
        trace_id: {type: string, description: "The trace that the code made. It gives cost, latency and what some scorers need."}
        duration_ms: &number {type: number, format: double}
        cost_usd: *number
        scores: {type: array, description: The client's own., items: {$ref: "#/components/schemas/GivenScore"}}
    GivenScore:
      type: object
      required: [name, value]
      properties:
        name: *string
        value: {type: number, format: double, description: From 0 to 1; higher is better.}
        reason: *string
    ExperimentResultsRequest:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/ExperimentResultRequest"}}
    CaseScore:
      type: object
      required: [name, value, reason, error, model]
      properties:
        name: *string
        value: {type: [number, "null"], format: double, description: Null when there is an `error`.}
        reason: *string
        error: *text
        model: {type: [string, "null"], description: The judge's.}
    ExperimentResult:
      type: object
      required: [item_id, output, error, trace_id, duration_ms, cost_usd, scores, erased, created_at]
      properties:
        item_id: *string
        output: *json
        error: *text
        trace_id: *text
        duration_ms: *maybe
        cost_usd: *maybe
        scores: {type: array, items: {$ref: "#/components/schemas/CaseScore"}}
        erased: {type: boolean, description: An erasure left only its numbers.}
        created_at: *time
    ExperimentResults:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/ExperimentResult"}}
    ExperimentResultList: {x-list-of: ExperimentResult}
    Difference:
      type: object
      description: The means over the cases that have the quantity on both sides, and the candidate's less the baseline's.
      required: [name, pairs, baseline, candidate, difference, ci_low, ci_high, better, worse]
      properties:
        name: *string
        pairs: *count
        baseline: *number
        candidate: *number
        difference: *number
        ci_low: {type: [number, "null"], format: double, description: "The 95% interval of the paired t-test; null for a single pair."}
        ci_high: *maybe
        better: {type: integer, format: int64, description: "Cases with a higher score, or a lower cost or latency."}
        worse: *count
    ComparedCase:
      type: object
      required: [item_id, change, item, baseline, candidate]
      properties:
        item_id: *string
        change: {type: string, enum: [worse, better, same, unpaired], x-go-type: string, description: "`worse` if any score fell, else `better` if any rose."}
        item: {oneOf: [{$ref: "#/components/schemas/DatasetItem"}, {type: "null"}], description: As it is now; null once it is deleted.}
        baseline: &result {oneOf: [{$ref: "#/components/schemas/ExperimentResult"}, {type: "null"}]}
        candidate: *result
    Comparison:
      allOf:
        - type: object
          required: [baseline, candidate, better, worse, same, unpaired, scores, cost_usd, duration_ms, items]
          properties:
            baseline: {$ref: "#/components/schemas/Experiment"}
            candidate: {$ref: "#/components/schemas/Experiment"}
            better: *count
            worse: *count
            same: *count
            unpaired: {type: integer, format: int64, description: Cases that only one of the two ran.}
            scores: {type: array, items: {$ref: "#/components/schemas/Difference"}}
            cost_usd: &difference {oneOf: [{$ref: "#/components/schemas/Difference"}, {type: "null"}]}
            duration_ms: *difference
            items: {type: array, items: {$ref: "#/components/schemas/ComparedCase"}}
        - $ref: "#/components/schemas/Paged"
    Scorer:
      type: object
      required: [name, description, available, parameters]
      properties:
        name: *string
        description: *string
        available: {type: boolean, description: False for the judge until one is configured.}
        parameters: {type: array, items: {$ref: "#/components/schemas/ScorerParameter"}}
    ScorerParameter:
      type: object
      required: [name, type, required, description]
      properties:
        name: *string
        type: {type: string, description: "`string`, `number`, `boolean`, `list` (of strings) or `json`."}
        required: {type: boolean}
        description: *string
    ScorerList: {x-list-of: Scorer}
    TraceFilter:
      type: object
      description: |
        Parameters of `GET /traces` as an object, such as `{"environment": "production", "min_cost_usd": 0.1}`. One that is
        saved takes no `from`, `to` or `user_id`. `q` takes the read scope as well.
      additionalProperties: true
      x-go-type: json.RawMessage
      x-go-type-skip-optional-pointer: true
    EvaluationRequest:
      type: object
      required: [scorers]
      properties:
        scorers: *scorers
        trace_ids: {type: array, items: *string, description: "Up to 1,000."}
        filter: {$ref: "#/components/schemas/TraceFilter", description: "In place of `trace_ids`; `{}` is every trace."}
        limit: {type: integer, format: int64, description: "With a filter, only this many of the newest."}
    EvaluationError:
      type: object
      required: [trace_id, name, error]
      properties:
        trace_id: *string
        name: {type: string, description: The score's; empty if the trace is not stored.}
        error: *string
    Evaluation:
      type: object
      required: [scores, errors, error_count, traces]
      properties:
        scores: {type: array, items: {$ref: "#/components/schemas/Score"}}
        errors: {type: array, items: {$ref: "#/components/schemas/EvaluationError"}, description: "The first 1,000 things that could not be scored."}
        error_count: *count
        traces: *count
    ScoringRuleRequest:
      type: object
      required: [name, scorers]
      properties:
        name: *string
        filter: &filter {$ref: "#/components/schemas/TraceFilter"}
        sample_rate: {type: number, format: double, default: 1}
        scorers: *scorers
    ScoringRule:
      type: object
      required: [id, name, project, filter, sample_rate, scorers, created_at]
      properties:
        id: *string
        name: *string
        project: *string
        filter: *filter
        sample_rate: *number
        scorers: *scorers
        created_at: *time
    ScoringRuleList: {x-list-of: ScoringRule}
