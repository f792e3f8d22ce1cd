-- A Go template: its functions give plain tables on one server, and replicated and distributed ones on a cluster.
-- Every statement can be run again. Times are nanoseconds since 1970, money is billionths of a dollar, and unset
-- text is empty. Partitions are weeks of arrival, so retention rewrites no part that it has nothing to remove from.

-- The spans that one request brought for one trace. A row never changes: of two copies of a span, the later version's counts.
CREATE TABLE IF NOT EXISTS {{local "mcpd_pieces"}} {{onCluster}} (
    project LowCardinality(String),
    trace_id String,
    row_id UUID CODEC(NONE),
    version Int64,
    received_at Int64,
    span_ids Array(String),
    user_ids Array(String),
    outlines String,          -- JSON: the spans without their payloads
    body String CODEC(NONE),  -- a zstd frame of JSON Lines, as in the SQL stores, that leans on no other
    INDEX by_user user_ids TYPE bloom_filter(0.001)
) ENGINE = {{engine "MergeTree"}}
PARTITION BY intDiv(received_at, 604800000000000) ORDER BY (project, trace_id)
SETTINGS index_granularity = 64, min_compress_block_size = 8192, min_parts_to_merge_at_once = 10, {{settings}};
{{distribute "mcpd_pieces" "cityHash64(trace_id)"}};

-- The words of each piece. Merging a text index costs more than all the rest of ingest, so this table merges seldom.
-- No row replaces another: this engine indexes a merge as a whole, where the plain one would index each small part first.
CREATE TABLE IF NOT EXISTS {{local "mcpd_piece_words"}} {{onCluster}} (
    project LowCardinality(String),
    trace_id String,
    row_id UUID CODEC(NONE), -- the piece's
    received_at Int64,
    words String,
    INDEX by_word words TYPE text(tokenizer = splitByNonAlpha)
) ENGINE = {{engine "ReplacingMergeTree"}}
PARTITION BY intDiv(received_at, 604800000000000) ORDER BY (project, received_at, row_id)
SETTINGS index_granularity = 1024, merge_selector_base = 24, min_parts_to_merge_at_once = 24, {{settings}};
{{distribute "mcpd_piece_words" "cityHash64(trace_id)"}};

-- The projection of a trace's pieces, for lists and totals. When an earlier span moves a trace to
-- another hour, a row that is not live takes its old place.
CREATE TABLE IF NOT EXISTS {{local "mcpd_traces"}} {{onCluster}} (
    project LowCardinality(String),
    hour Int64,
    trace_id String,
    version Int64,
    live Bool,
    pieces Array(UUID) CODEC(NONE), -- the row goes when any of them does
    revised Bool,                   -- a span was replaced, so the pieces may hold words that the trace does not
    name LowCardinality(String),
    started_at Int64, ended_at Int64, received_at Int64,
    latency_bucket UInt16,
    failed Bool,
    span_count Int64,
    models Map(LowCardinality(String), Int64),
    tags Array(String),
    named_by_root Bool, named_by_start Int64, named_by_end Int64, named_by_span String, from_root UInt16,
    model_calls Int64, tool_calls Int64, unpriced_calls Int64, priced_spans Int64, cost Int64,
    input_tokens Int64, output_tokens Int64, cached_input_tokens Int64, cache_write_tokens Int64, reasoning_tokens Int64,
    environment LowCardinality(String), service_name LowCardinality(String), service_version LowCardinality(String),
    session_id String, thread_id String, user_id String, resource_id String, run_id String, request_id String,
    experiment_id String, release LowCardinality(String),
    labels Array(String),           -- field=value for the correlation fields of all its spans
    former_user_ids Array(String),  -- named only by spans that were replaced
    spans Nested(                   -- as they are served
        id String, name String, type String, model String, tool String,
        user_id String, started_at Int64, duration Int64, latency_bucket UInt16, failed Bool, priced Bool, cost Int64,
        input_tokens Int64, output_tokens Int64, cached_input_tokens Int64, cache_write_tokens Int64, reasoning_tokens Int64
    ),
    INDEX by_label labels TYPE bloom_filter(0.001),
    INDEX by_id trace_id TYPE bloom_filter(0.001),
    INDEX by_end ended_at TYPE minmax
) ENGINE = {{engine "ReplacingMergeTree" "version"}}
PARTITION BY intDiv(received_at, 604800000000000) ORDER BY (project, hour, trace_id)
SETTINGS index_granularity = 1024, min_parts_to_merge_at_once = 16, {{settings}};
{{distribute "mcpd_traces" "cityHash64(trace_id)"}};

-- Logs, metric points, scores, feedback and notes. A copy that was replaced gets an empty twin that is retracted.
CREATE TABLE IF NOT EXISTS {{local "mcpd_records"}} {{onCluster}} (
    project LowCardinality(String),
    kind LowCardinality(String),
    timestamp Int64,
    row_id UUID CODEC(NONE),
    retracted UInt8,
    received_at Int64,
    id String, trace_id String, span_id String,
    label LowCardinality(String), -- level, name or aspect
    value Float64,                -- of a score
    author_id String,             -- of feedback
    stream String,                -- of a cumulative metric, with its start
    environment LowCardinality(String), service_name LowCardinality(String), service_version LowCardinality(String),
    session_id String, thread_id String, user_id String, resource_id String, run_id String, request_id String,
    experiment_id String, release LowCardinality(String),
    body String CODEC(NONE),      -- a zstd frame of one JSON object
    words String,
    INDEX by_trace trace_id TYPE bloom_filter(0.001),
    INDEX by_span span_id TYPE bloom_filter(0.001),
    INDEX by_user user_id TYPE bloom_filter(0.001),
    INDEX by_author author_id TYPE bloom_filter(0.001),
    INDEX by_stream stream TYPE bloom_filter(0.001),
    INDEX by_word words TYPE text(tokenizer = splitByNonAlpha)
) ENGINE = {{engine "ReplacingMergeTree" "retracted"}}
PARTITION BY intDiv(received_at, 604800000000000) ORDER BY (project, kind, timestamp, row_id)
SETTINGS index_granularity = 1024, {{settings}};
{{distribute "mcpd_records" "cityHash64(row_id)"}};

-- Where each copy of a record lies, by a hash of its project, kind and id.
CREATE TABLE IF NOT EXISTS {{local "mcpd_record_copies"}} {{onCluster}} (
    key UUID CODEC(NONE),
    version Int64,
    project LowCardinality(String),
    kind LowCardinality(String),
    timestamp Int64,
    row_id UUID CODEC(NONE),
    received_at Int64
) ENGINE = {{engine "MergeTree"}}
PARTITION BY intDiv(received_at, 604800000000000) ORDER BY key
SETTINGS index_granularity = 256, min_compress_block_size = 4096, {{settings}};
{{distribute "mcpd_record_copies" "cityHash64(key)"}};

-- The people whom an expired trace named, for as long as any record hangs on it.
CREATE TABLE IF NOT EXISTS {{local "mcpd_subjects"}} {{onCluster}} (
    project LowCardinality(String),
    user_id String,
    trace_id String,
    row_id UUID
) ENGINE = {{engine "MergeTree"}} ORDER BY (project, user_id, trace_id) SETTINGS {{settings}};
{{distribute "mcpd_subjects" "cityHash64(trace_id)"}};

-- How a project's user ids have been written. The empty form says only that the project exists.
CREATE TABLE IF NOT EXISTS {{local "mcpd_identifier_forms"}} {{onCluster}} (
    project String,
    form String
) ENGINE = {{engine "ReplacingMergeTree"}} ORDER BY (project, form) SETTINGS {{settings}};
{{distribute "mcpd_identifier_forms" "0"}};

-- Traces whose late signals are refused, by their own ids and their spans'.
CREATE TABLE IF NOT EXISTS {{local "mcpd_erased_traces"}} {{onCluster}} (
    project LowCardinality(String),
    anchor String,
    until Int64,
    erased_at Int64 -- 0 for one that was imported
) ENGINE = {{engine "ReplacingMergeTree" "until"}} ORDER BY (project, anchor) SETTINGS {{settings}};
{{distribute "mcpd_erased_traces" "0"}};

-- Rows that every read leaves out, until mutations have removed them. On a cluster they lie on one shard, so that a deletion is one insert.
CREATE TABLE IF NOT EXISTS {{local "mcpd_tombstones"}} {{onCluster}} (
    at Int64 DEFAULT toUnixTimestamp64Nano(now64(9)),
    row_id UUID
) ENGINE = {{engine "MergeTree"}} ORDER BY at SETTINGS {{settings}};
{{distribute "mcpd_tombstones" "0"}};

-- When the last finished round of those mutations began.
CREATE TABLE IF NOT EXISTS {{local "mcpd_purges"}} {{onCluster}} (
    began_at Int64
) ENGINE = {{engine "ReplacingMergeTree" "began_at"}} ORDER BY tuple() SETTINGS allow_suspicious_primary_key = 1, {{settings}};
{{distribute "mcpd_purges" "0"}};
