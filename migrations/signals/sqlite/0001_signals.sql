-- Times are nanoseconds since 1970, money is billionths of a dollar, and unset text is NULL.

CREATE TABLE projects (
    project TEXT PRIMARY KEY
) STRICT, WITHOUT ROWID;

-- The projection of a trace's spans. An id is never reused, so a writer can tell
-- a trace that was removed and begun again from the one that it knew.
CREATE TABLE traces (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project TEXT NOT NULL,
    revised INTEGER NOT NULL DEFAULT 0, -- a span was replaced, so the index may hold words that the trace does not
    conversation TEXT,        -- session_id, else thread_id
    trace_id TEXT NOT NULL,
    name TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    ended_at INTEGER NOT NULL,
    received_at INTEGER NOT NULL,
    failed INTEGER NOT NULL DEFAULT 0,
    span_count INTEGER NOT NULL,
    models TEXT,              -- JSON: calls by model
    tags TEXT,                -- JSON list
    named_by_root INTEGER NOT NULL DEFAULT 0,
    named_by_start INTEGER NOT NULL,
    named_by_end INTEGER NOT NULL,
    named_by_span TEXT NOT NULL,
    from_root INTEGER NOT NULL,
    model_calls INTEGER NOT NULL DEFAULT 0, tool_calls INTEGER NOT NULL DEFAULT 0, unpriced_calls INTEGER NOT NULL DEFAULT 0,
    priced_spans INTEGER NOT NULL DEFAULT 0, cost INTEGER NOT NULL,
    input_tokens INTEGER NOT NULL DEFAULT 0, output_tokens INTEGER NOT NULL DEFAULT 0, cached_input_tokens INTEGER NOT NULL DEFAULT 0,
    cache_write_tokens INTEGER NOT NULL DEFAULT 0, reasoning_tokens INTEGER NOT NULL DEFAULT 0,
    environment TEXT, service_name TEXT, service_version TEXT, session_id TEXT, thread_id TEXT, user_id TEXT,
    resource_id TEXT, run_id TEXT, request_id TEXT, experiment_id TEXT, "release" TEXT
) STRICT;
CREATE UNIQUE INDEX traces_by_id ON traces (project, trace_id);
CREATE INDEX traces_by_start ON traces (project, started_at);
CREATE INDEX traces_by_user ON traces (project, user_id, started_at) WHERE user_id IS NOT NULL;
CREATE INDEX traces_by_conversation ON traces (project, conversation, started_at) WHERE conversation IS NOT NULL;
CREATE INDEX traces_by_thread ON traces (project, thread_id, started_at) WHERE thread_id IS NOT NULL;
CREATE INDEX traces_by_resource ON traces (project, resource_id, started_at) WHERE resource_id IS NOT NULL;
CREATE INDEX traces_by_run ON traces (project, run_id, started_at) WHERE run_id IS NOT NULL;
CREATE INDEX traces_by_request ON traces (project, request_id, started_at) WHERE request_id IS NOT NULL;
CREATE INDEX traces_by_experiment ON traces (project, experiment_id, started_at) WHERE experiment_id IS NOT NULL;

-- How the project's user ids have been written: a redaction key's fingerprint, 'clear' or 'prehashed'.
CREATE TABLE identifier_forms (
    project TEXT NOT NULL,
    form TEXT NOT NULL,
    PRIMARY KEY (project, form)
) STRICT, WITHOUT ROWID;

-- Traces whose late signals are refused.
CREATE TABLE erased_traces (
    project TEXT NOT NULL,
    anchor TEXT NOT NULL, -- the trace's id, or one of its spans'
    until INTEGER NOT NULL,
    PRIMARY KEY (project, anchor)
) STRICT, WITHOUT ROWID;

-- The people whom a trace has named, other than the one in traces.user_id. The
-- links outlive a trace that expires for as long as any record hangs on it.
CREATE TABLE subjects (
    project TEXT NOT NULL,
    user_id TEXT NOT NULL,
    trace_id TEXT NOT NULL,
    PRIMARY KEY (project, user_id, trace_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX subjects_by_trace ON subjects (project, trace_id);

-- Spans without their payloads.
CREATE TABLE spans (
    trace INTEGER NOT NULL,
    project TEXT NOT NULL,
    chunk INTEGER NOT NULL,
    span_id TEXT NOT NULL,
    parent_span_id TEXT,
    name TEXT NOT NULL,
    type TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    ended_at INTEGER NOT NULL,
    received_at INTEGER NOT NULL,
    failed INTEGER NOT NULL DEFAULT 0,
    nested INTEGER NOT NULL DEFAULT 0,
    demoted INTEGER NOT NULL DEFAULT 0,
    tags TEXT,
    model TEXT, provider TEXT, response_id TEXT, tool TEXT, cost INTEGER,
    input_tokens INTEGER NOT NULL DEFAULT 0, output_tokens INTEGER NOT NULL DEFAULT 0, cached_input_tokens INTEGER NOT NULL DEFAULT 0,
    cache_write_tokens INTEGER NOT NULL DEFAULT 0, reasoning_tokens INTEGER NOT NULL DEFAULT 0,
    environment TEXT, service_name TEXT, service_version TEXT, session_id TEXT, thread_id TEXT, user_id TEXT,
    resource_id TEXT, run_id TEXT, request_id TEXT, experiment_id TEXT, "release" TEXT
) STRICT;
CREATE UNIQUE INDEX spans_by_id ON spans (trace, span_id);
CREATE INDEX spans_by_parent ON spans (trace, parent_span_id) WHERE parent_span_id IS NOT NULL;
CREATE INDEX spans_by_start ON spans (project, started_at);

-- The payloads that one request brought for one trace: a zstd frame of JSON Lines.
CREATE TABLE chunks (
    id INTEGER PRIMARY KEY,
    trace INTEGER NOT NULL,
    body BLOB NOT NULL
) STRICT;
CREATE INDEX chunks_by_trace ON chunks (trace);
CREATE INDEX chunk_owners ON chunks (id, trace); -- lets a search reach the trace without reading a body's page

-- Logs, metric points, scores, feedback and notes. body is a zstd frame of one JSON object.
CREATE TABLE records (
    seq INTEGER PRIMARY KEY,
    project TEXT NOT NULL,
    label TEXT NOT NULL, -- level, name or aspect
    value REAL,          -- of a score
    author_id TEXT,      -- of feedback
    stream TEXT,         -- of a cumulative metric, with its start
    kind TEXT NOT NULL,
    id TEXT NOT NULL,
    timestamp INTEGER NOT NULL,
    received_at INTEGER NOT NULL,
    trace_id TEXT,
    span_id TEXT,
    environment TEXT, service_name TEXT, service_version TEXT, session_id TEXT, thread_id TEXT, user_id TEXT,
    resource_id TEXT, run_id TEXT, request_id TEXT, experiment_id TEXT, "release" TEXT,
    body BLOB NOT NULL
) STRICT;
CREATE UNIQUE INDEX records_by_id ON records (project, kind, id);
CREATE INDEX records_by_time ON records (project, kind, timestamp);
CREATE INDEX records_by_label ON records (project, kind, label, timestamp);
CREATE INDEX records_by_trace ON records (project, trace_id, kind, timestamp) WHERE trace_id IS NOT NULL;
CREATE INDEX records_by_span ON records (project, span_id, kind, timestamp) WHERE span_id IS NOT NULL;
CREATE INDEX records_by_bare_span ON records (project, span_id) WHERE span_id IS NOT NULL AND trace_id IS NULL;
CREATE INDEX records_by_user ON records (project, user_id, kind, timestamp) WHERE user_id IS NOT NULL;
CREATE INDEX records_by_author ON records (project, author_id) WHERE author_id IS NOT NULL;
CREATE INDEX records_by_stream ON records (project, stream, timestamp) WHERE stream IS NOT NULL;

-- Hourly totals of traces, of model calls and of tool calls.
CREATE TABLE rollups (
    project TEXT NOT NULL,
    unit TEXT NOT NULL,
    hour INTEGER NOT NULL,
    name TEXT NOT NULL,
    environment TEXT NOT NULL, service_name TEXT NOT NULL, service_version TEXT NOT NULL, "release" TEXT NOT NULL,
    count INTEGER NOT NULL,
    errors INTEGER NOT NULL,
    latency BLOB NOT NULL,
    model_calls INTEGER NOT NULL, tool_calls INTEGER NOT NULL, unpriced_calls INTEGER NOT NULL,
    priced_spans INTEGER NOT NULL, cost INTEGER NOT NULL,
    input_tokens INTEGER NOT NULL, output_tokens INTEGER NOT NULL, cached_input_tokens INTEGER NOT NULL,
    cache_write_tokens INTEGER NOT NULL, reasoning_tokens INTEGER NOT NULL,
    PRIMARY KEY (project, unit, hour, name, environment, service_name, service_version, "release")
) STRICT, WITHOUT ROWID;

-- Which chunk, and which log, holds a word. mcpd cuts and folds the words itself
-- and checks phrases against the payload, so the indexes keep no text and no positions.
CREATE VIRTUAL TABLE chunk_words USING fts5 (words, content='', contentless_delete=1, detail=none, tokenize=ascii);
CREATE VIRTUAL TABLE log_words USING fts5 (words, content='', contentless_delete=1, detail=none, tokenize=ascii);
INSERT INTO chunk_words (chunk_words, rank) VALUES ('automerge', 16), ('crisismerge', 32), ('hashsize', 16777216);
INSERT INTO log_words (log_words, rank) VALUES ('automerge', 16), ('crisismerge', 32), ('hashsize', 16777216);
