-- Datasets, cases, experiments, results, rules, monitors, notices and the ids of themes. body is one JSON object.
CREATE TABLE documents (
    project TEXT NOT NULL,
    kind TEXT NOT NULL,
    id TEXT NOT NULL,
    parent TEXT NOT NULL,
    rank INTEGER NOT NULL,
    trace_id TEXT,       -- the traces whose text it may hold. Their rows in subjects stay for as long as it does
    other_trace_id TEXT,
    body BLOB NOT NULL
) STRICT;
CREATE UNIQUE INDEX documents_by_id ON documents (kind, id, project);
CREATE INDEX documents_by_parent ON documents (kind, project, parent, rank, id);
CREATE INDEX documents_by_trace ON documents (project, trace_id) WHERE trace_id IS NOT NULL;
CREATE INDEX documents_by_other_trace ON documents (project, other_trace_id) WHERE other_trace_id IS NOT NULL;

-- For the jobs that follow new traces.
CREATE INDEX traces_by_arrival ON traces (project, received_at);
