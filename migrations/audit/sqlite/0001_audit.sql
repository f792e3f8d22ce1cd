-- The audit log has a file of its own, so that a row never waits for ingest's write lock.

-- Names the chains that this file writes, which keeps them apart from those imported from another.
CREATE TABLE audit_writer (
    writer TEXT NOT NULL
) STRICT;
INSERT INTO audit_writer VALUES (lower(hex(randomblob(6))));

CREATE TABLE audit (
    project TEXT NOT NULL,
    writer TEXT NOT NULL,
    seq INTEGER NOT NULL,
    at INTEGER NOT NULL, -- nanoseconds since 1970
    principal TEXT NOT NULL,
    key_name TEXT NOT NULL,
    subject TEXT NOT NULL,
    action TEXT NOT NULL,
    target TEXT NOT NULL,
    outcome TEXT NOT NULL,
    hash TEXT NOT NULL,
    PRIMARY KEY (project, writer, seq)
) STRICT, WITHOUT ROWID;
CREATE INDEX audit_by_time ON audit (project, at);
CREATE INDEX audit_by_target ON audit (project, target);

-- The traces that a list served. They are part of their row's hash.
CREATE TABLE audit_traces (
    project TEXT NOT NULL,
    writer TEXT NOT NULL,
    seq INTEGER NOT NULL,
    trace_id TEXT NOT NULL,
    PRIMARY KEY (project, writer, seq, trace_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX audit_traces_by_trace ON audit_traces (project, trace_id);

CREATE TABLE audit_heads (
    project TEXT NOT NULL,
    writer TEXT NOT NULL,
    seq INTEGER NOT NULL,
    hash TEXT NOT NULL,
    PRIMARY KEY (project, writer)
) STRICT, WITHOUT ROWID;
