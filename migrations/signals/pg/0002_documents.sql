-- As in the SQLite store.
CREATE TABLE documents (
    rank bigint NOT NULL,
    project text COLLATE "C" NOT NULL,
    kind text COLLATE "C" NOT NULL,
    id text COLLATE "C" NOT NULL,
    parent text COLLATE "C" NOT NULL,
    trace_id text COLLATE "C",
    other_trace_id text COLLATE "C",
    body bytea NOT NULL
);
CREATE UNIQUE INDEX documents_by_id ON documents (kind, id, project);
CREATE INDEX documents_by_parent ON documents (kind, project, parent, rank, id);
CREATE INDEX documents_by_trace ON documents (project, trace_id) WHERE trace_id IS NOT NULL;
CREATE INDEX documents_by_other_trace ON documents (project, other_trace_id) WHERE other_trace_id IS NOT NULL;

-- The planner's statistics hold sample values, which no erasure would reach.
ALTER TABLE documents ALTER id SET STATISTICS 0, ALTER parent SET STATISTICS 0, ALTER trace_id SET STATISTICS 0,
    ALTER other_trace_id SET STATISTICS 0, ALTER body SET STATISTICS 0;

-- For the jobs that follow new traces.
CREATE INDEX traces_by_arrival ON traces (project, received_at);
