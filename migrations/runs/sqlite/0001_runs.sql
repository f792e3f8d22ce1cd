-- Nothing here is redacted. A body is the JSON of a type of domain/run, and the other columns repeat
-- what an index or a filter needs of it. Times are nanoseconds since 1970.

CREATE TABLE run_definitions (
    project TEXT NOT NULL,
    name TEXT NOT NULL,
    version INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    body BLOB NOT NULL,
    PRIMARY KEY (project, name, version)
);

-- A child's id is its root's, a dash and a suffix, so a family is one range of each table.
CREATE TABLE runs (
    id TEXT NOT NULL PRIMARY KEY,
    project TEXT NOT NULL,
    definition TEXT NOT NULL,
    parent_id TEXT,
    idempotency_key TEXT,
    user_id TEXT, -- as it was sent
    subject TEXT, -- as the traces hold it
    correlation TEXT,
    started_at INTEGER NOT NULL,
    status TEXT NOT NULL,
    waiting_for TEXT, -- a JSON list of signals
    finished_at INTEGER, -- of a root only
    body BLOB NOT NULL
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

-- The queues, the timers and the waits for signals are partial indexes, so none is slowed by the others' steps.
CREATE TABLE run_steps (
    run_id TEXT NOT NULL,
    key TEXT NOT NULL,
    seq INTEGER NOT NULL,
    queue TEXT, -- this and the next three only while the step is queued
    project TEXT,
    task TEXT,
    queued_at INTEGER,
    due_at INTEGER,
    awaited TEXT,
    body BLOB NOT NULL,
    PRIMARY KEY (run_id, key)
);
CREATE INDEX run_steps_queued ON run_steps (queue, project, task, queued_at, seq) WHERE queue IS NOT NULL;
CREATE INDEX run_steps_due ON run_steps (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX run_steps_awaiting ON run_steps (run_id, awaited, seq) WHERE awaited IS NOT NULL;

-- A row is the events that one command added.
CREATE TABLE run_events (
    run_id TEXT NOT NULL,
    last_seq INTEGER NOT NULL,
    body BLOB NOT NULL,
    PRIMARY KEY (run_id, last_seq)
);

CREATE TABLE run_signals (
    run_id TEXT NOT NULL,
    name TEXT NOT NULL,
    seq INTEGER NOT NULL,
    idempotency_key TEXT,
    body BLOB NOT NULL,
    PRIMARY KEY (run_id, name, seq)
);
CREATE INDEX run_signals_by_key ON run_signals (run_id, name, idempotency_key) WHERE idempotency_key IS NOT NULL;

-- Large payloads, each once for its family.
CREATE TABLE run_blobs (
    root TEXT NOT NULL,
    ref TEXT NOT NULL,
    body BLOB NOT NULL,
    PRIMARY KEY (root, ref)
);

CREATE TABLE run_outbox (
    id INTEGER PRIMARY KEY,
    root TEXT NOT NULL,
    body BLOB NOT NULL
);
