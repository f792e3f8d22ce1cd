-- The tables of the SQLite store, whose migration describes them. Keys and ids
-- are collated as bytes, so that lists run in the same order on every backend.

CREATE SEQUENCE row_ids; -- for traces, chunks and records

CREATE TABLE projects (
    project text COLLATE "C" PRIMARY KEY
);

CREATE TABLE traces (
    id bigint PRIMARY KEY,
    started_at bigint NOT NULL,
    ended_at bigint NOT NULL,
    received_at bigint NOT NULL,
    span_count bigint NOT NULL,
    named_by_start bigint NOT NULL,
    named_by_end bigint NOT NULL,
    model_calls bigint NOT NULL, tool_calls bigint NOT NULL, unpriced_calls bigint NOT NULL,
    priced_spans bigint NOT NULL, cost bigint NOT NULL,
    input_tokens bigint NOT NULL, output_tokens bigint NOT NULL, cached_input_tokens bigint NOT NULL,
    cache_write_tokens bigint NOT NULL, reasoning_tokens bigint NOT NULL,
    from_root integer NOT NULL,
    revised boolean NOT NULL,
    failed boolean NOT NULL,
    named_by_root boolean NOT NULL,
    project text COLLATE "C" NOT NULL,
    trace_id text COLLATE "C" NOT NULL,
    conversation text COLLATE "C",
    name text NOT NULL,
    named_by_span text NOT NULL,
    models json,
    tags json,
    environment text, service_name text, service_version text, session_id text, thread_id text COLLATE "C", user_id text COLLATE "C",
    resource_id text COLLATE "C", run_id text COLLATE "C", request_id text COLLATE "C", experiment_id text COLLATE "C", "release" text
);
CREATE UNIQUE INDEX traces_by_id ON traces (project, trace_id);
CREATE INDEX traces_by_start ON traces (project, started_at);
CREATE INDEX traces_by_user ON traces (project, user_id, started_at) WHERE user_id IS NOT NULL;
CREATE INDEX traces_by_conversation ON traces (project, conversation, started_at) WHERE conversation IS NOT NULL;
CREATE INDEX traces_by_thread ON traces (project, thread_id, started_at) WHERE thread_id IS NOT NULL;
CREATE INDEX traces_by_resource ON traces (project, resource_id, started_at) WHERE resource_id IS NOT NULL;
CREATE INDEX traces_by_run ON traces (project, run_id, started_at) WHERE run_id IS NOT NULL;
CREATE INDEX traces_by_request ON traces (project, request_id, started_at) WHERE request_id IS NOT NULL;
CREATE INDEX traces_by_experiment ON traces (project, experiment_id, started_at) WHERE experiment_id IS NOT NULL;

CREATE TABLE identifier_forms (
    project text COLLATE "C" NOT NULL,
    form text COLLATE "C" NOT NULL,
    PRIMARY KEY (project, form)
);

CREATE TABLE erased_traces (
    project text COLLATE "C" NOT NULL,
    anchor text COLLATE "C" NOT NULL,
    until bigint NOT NULL,
    PRIMARY KEY (project, anchor)
);

CREATE TABLE subjects (
    project text COLLATE "C" NOT NULL,
    user_id text COLLATE "C" NOT NULL,
    trace_id text COLLATE "C" NOT NULL,
    PRIMARY KEY (project, user_id, trace_id)
);
CREATE INDEX subjects_by_trace ON subjects (project, trace_id);

CREATE TABLE spans (
    trace bigint NOT NULL,
    chunk bigint NOT NULL,
    started_at bigint NOT NULL,
    ended_at bigint NOT NULL,
    received_at bigint NOT NULL,
    cost bigint,
    input_tokens bigint NOT NULL, output_tokens bigint NOT NULL, cached_input_tokens bigint NOT NULL,
    cache_write_tokens bigint NOT NULL, reasoning_tokens bigint NOT NULL,
    failed boolean NOT NULL,
    nested boolean NOT NULL,
    demoted boolean NOT NULL,
    project text COLLATE "C" NOT NULL,
    span_id text COLLATE "C" NOT NULL,
    parent_span_id text COLLATE "C",
    name text NOT NULL,
    type text NOT NULL,
    tags json,
    model text, provider text, response_id text, tool text,
    environment text, service_name text, service_version text, session_id text, thread_id text, user_id text COLLATE "C",
    resource_id text, run_id text, request_id text, experiment_id text, "release" text
);
CREATE UNIQUE INDEX spans_by_id ON spans (trace, span_id);
CREATE INDEX spans_by_parent ON spans (trace, parent_span_id) WHERE parent_span_id IS NOT NULL;
CREATE INDEX spans_by_start ON spans (project, started_at);

CREATE TABLE chunks (
    id bigint NOT NULL,
    trace bigint NOT NULL,
    body bytea NOT NULL,
    PRIMARY KEY (id) INCLUDE (trace)
);
CREATE INDEX chunks_by_trace ON chunks (trace);

CREATE TABLE records (
    seq bigint PRIMARY KEY,
    timestamp bigint NOT NULL,
    received_at bigint NOT NULL,
    value double precision,
    project text COLLATE "C" NOT NULL,
    kind text COLLATE "C" NOT NULL,
    id text COLLATE "C" NOT NULL,
    label text COLLATE "C" NOT NULL,
    author_id text COLLATE "C",
    stream text COLLATE "C",
    trace_id text COLLATE "C",
    span_id text COLLATE "C",
    environment text, service_name text, service_version text, session_id text, thread_id text, user_id text COLLATE "C",
    resource_id text, run_id text, request_id text, experiment_id text, "release" text,
    body bytea NOT NULL
);
CREATE UNIQUE INDEX records_by_id ON records (project, kind, id);
CREATE INDEX records_by_time ON records (project, kind, timestamp);
CREATE INDEX records_by_label ON records (project, kind, label, timestamp);
CREATE INDEX records_by_trace ON records (project, trace_id, kind, timestamp) WHERE trace_id IS NOT NULL;
CREATE INDEX records_by_span ON records (project, span_id, kind, timestamp) WHERE span_id IS NOT NULL;
CREATE INDEX records_by_bare_span ON records (project, span_id) WHERE span_id IS NOT NULL AND trace_id IS NULL;
CREATE INDEX records_by_user ON records (project, user_id, kind, timestamp) WHERE user_id IS NOT NULL;
CREATE INDEX records_by_author ON records (project, author_id) WHERE author_id IS NOT NULL;
CREATE INDEX records_by_stream ON records (project, stream, timestamp) WHERE stream IS NOT NULL;

-- A key may have several rows, which add up: a replica that finds one locked writes another instead of waiting.
CREATE TABLE rollups (
    key_hash bigint NOT NULL, -- the key itself can be too long for an index
    hour bigint NOT NULL,
    count bigint NOT NULL,
    errors bigint NOT NULL,
    model_calls bigint NOT NULL, tool_calls bigint NOT NULL, unpriced_calls bigint NOT NULL,
    priced_spans bigint NOT NULL, cost bigint NOT NULL,
    input_tokens bigint NOT NULL, output_tokens bigint NOT NULL, cached_input_tokens bigint NOT NULL,
    cache_write_tokens bigint NOT NULL, reasoning_tokens bigint NOT NULL,
    project text COLLATE "C" NOT NULL,
    unit text COLLATE "C" NOT NULL,
    name text NOT NULL,
    environment text NOT NULL, service_name text NOT NULL, service_version text NOT NULL, "release" text NOT NULL,
    latency bytea NOT NULL
);
CREATE INDEX rollups_by_key ON rollups (key_hash);
CREATE INDEX rollups_by_hour ON rollups (project, unit, hour);

-- rowid is a chunk's id or a log's seq. One with more words than a tsvector holds has several rows.
CREATE TABLE chunk_words (rowid bigint NOT NULL, words tsvector NOT NULL);
CREATE TABLE log_words (rowid bigint NOT NULL, words tsvector NOT NULL);
CREATE INDEX chunk_words_by_row ON chunk_words (rowid);
CREATE INDEX log_words_by_row ON log_words (rowid);
-- A longer pending list makes ingest cheaper, and every search reads all of it.
CREATE INDEX chunk_words_by_word ON chunk_words USING gin (words) WITH (gin_pending_list_limit = 16384);
CREATE INDEX log_words_by_word ON log_words USING gin (words);

-- These are compressed already, or hardly shrink.
ALTER TABLE chunks ALTER body SET STORAGE EXTERNAL;
ALTER TABLE records ALTER body SET STORAGE EXTERNAL;
ALTER TABLE chunk_words ALTER words SET STORAGE EXTERNAL;
ALTER TABLE log_words ALTER words SET STORAGE EXTERNAL;

-- The planner's statistics hold sample values, which no erasure would reach. So nothing that a sender wrote has any.
DO $$
DECLARE
    target record;
BEGIN
    FOR target IN
        SELECT attrelid::regclass AS owner, attname AS name FROM pg_attribute
        WHERE attrelid = ANY ('{traces,spans,chunks,records,chunk_words,log_words,subjects,rollups}'::regclass[])
            AND atttypid = ANY ('{text,json,bytea,tsvector}'::regtype[]) AND attname NOT IN ('project', 'kind', 'unit', 'type')
    LOOP
        EXECUTE format('ALTER TABLE %s ALTER %I SET STATISTICS 0', target.owner, target.name);
    END LOOP;
END $$;
