-- The tables of the SQLite audit log, whose migration describes them. Each daemon process is a writer of its own.

CREATE TABLE audit (
    project text COLLATE "C" NOT NULL,
    writer text COLLATE "C" NOT NULL,
    seq bigint NOT NULL,
    at bigint NOT NULL,
    principal text NOT NULL,
    key_name text NOT NULL,
    subject text NOT NULL,
    action text NOT NULL,
    target text COLLATE "C" NOT NULL,
    outcome text NOT NULL,
    hash text NOT NULL,
    PRIMARY KEY (project, writer, seq)
);
CREATE INDEX audit_by_time ON audit (project, at);
CREATE INDEX audit_by_target ON audit (project, target);

CREATE TABLE audit_traces (
    project text COLLATE "C" NOT NULL,
    writer text COLLATE "C" NOT NULL,
    seq bigint NOT NULL,
    trace_id text COLLATE "C" NOT NULL,
    PRIMARY KEY (project, writer, seq, trace_id)
);
CREATE INDEX audit_traces_by_trace ON audit_traces (project, trace_id);

CREATE TABLE audit_heads (
    project text COLLATE "C" NOT NULL,
    writer text COLLATE "C" NOT NULL,
    seq bigint NOT NULL,
    hash text NOT NULL,
    PRIMARY KEY (project, writer)
);
