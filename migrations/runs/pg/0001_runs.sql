-- The tables of the SQLite run store, whose migration describes them.

CREATE TABLE run_definitions (
    project text COLLATE "C" NOT NULL,
    name text COLLATE "C" NOT NULL,
    version bigint NOT NULL,
    created_at bigint NOT NULL,
    body bytea NOT NULL,
    PRIMARY KEY (project, name, version)
);

CREATE TABLE runs (
    id text COLLATE "C" NOT NULL PRIMARY KEY,
    project text COLLATE "C" NOT NULL,
    definition text COLLATE "C" NOT NULL,
    parent_id text COLLATE "C",
    idempotency_key text COLLATE "C",
    user_id text COLLATE "C",
    subject text COLLATE "C",
    correlation json,
    started_at bigint NOT NULL,
    status text COLLATE "C" NOT NULL,
    waiting_for json,
    finished_at bigint,
    body bytea NOT NULL
);
CREATE INDEX runs_by_time ON runs (project, started_at, id);
CREATE INDEX runs_by_status ON runs (project, status, started_at, id);
CREATE INDEX runs_by_definition ON runs (project, definition, started_at, id);
CREATE INDEX runs_by_parent ON runs (parent_id, started_at, id) WHERE parent_id IS NOT NULL;
CREATE INDEX runs_by_user ON runs (project, user_id) WHERE user_id IS NOT NULL;
CREATE INDEX runs_by_subject ON runs (project, subject) WHERE subject IS NOT NULL;
CREATE INDEX runs_awaiting ON runs (project, started_at, id) WHERE waiting_for IS NOT NULL;
CREATE INDEX runs_by_end ON runs (project, finished_at) WHERE finished_at IS NOT NULL;
CREATE UNIQUE INDEX runs_by_key ON runs (project, idempotency_key) WHERE idempotency_key IS NOT NULL;

CREATE TABLE run_steps (
    run_id text COLLATE "C" NOT NULL,
    key text COLLATE "C" NOT NULL,
    seq bigint NOT NULL,
    queue text COLLATE "C",
    project text COLLATE "C",
    task text COLLATE "C",
    queued_at bigint,
    due_at bigint,
    awaited text COLLATE "C",
    body bytea NOT NULL,
    PRIMARY KEY (run_id, key)
);
CREATE INDEX run_steps_queued ON run_steps (queue, project, task, queued_at, seq) WHERE queue IS NOT NULL;
CREATE INDEX run_steps_due ON run_steps (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX run_steps_awaiting ON run_steps (run_id, awaited, seq) WHERE awaited IS NOT NULL;

CREATE TABLE run_events (
    run_id text COLLATE "C" NOT NULL,
    last_seq bigint NOT NULL,
    body bytea NOT NULL,
    PRIMARY KEY (run_id, last_seq)
);

CREATE TABLE run_signals (
    run_id text COLLATE "C" NOT NULL,
    name text COLLATE "C" NOT NULL,
    seq bigint NOT NULL,
    idempotency_key text COLLATE "C",
    body bytea NOT NULL,
    PRIMARY KEY (run_id, name, seq)
);
CREATE INDEX run_signals_by_key ON run_signals (run_id, name, idempotency_key) WHERE idempotency_key IS NOT NULL;

CREATE TABLE run_blobs (
    root text COLLATE "C" NOT NULL,
    ref text COLLATE "C" NOT NULL,
    body bytea NOT NULL,
    PRIMARY KEY (root, ref)
);

CREATE TABLE run_outbox (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    root text COLLATE "C" NOT NULL,
    body bytea NOT NULL
);

-- The planner's statistics hold sample values, which no erasure would reach. So nothing that a sender wrote has any.
ALTER TABLE runs ALTER idempotency_key SET STATISTICS 0, ALTER user_id SET STATISTICS 0, ALTER subject SET STATISTICS 0,
    ALTER correlation SET STATISTICS 0, ALTER body SET STATISTICS 0;
ALTER TABLE run_steps ALTER body SET STATISTICS 0;
ALTER TABLE run_events ALTER body SET STATISTICS 0;
ALTER TABLE run_signals ALTER idempotency_key SET STATISTICS 0, ALTER body SET STATISTICS 0;
ALTER TABLE run_blobs ALTER ref SET STATISTICS 0, ALTER body SET STATISTICS 0;
ALTER TABLE run_outbox ALTER body SET STATISTICS 0;
