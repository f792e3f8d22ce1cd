-- A Go template, like the migration of signals. Each daemon process is a writer of its own.

CREATE TABLE IF NOT EXISTS {{local "mcpd_audit"}} {{onCluster}} (
    project LowCardinality(String),
    writer LowCardinality(String),
    seq Int64,
    hash String,
    at Int64, -- nanoseconds since 1970
    principal LowCardinality(String),
    key_name LowCardinality(String),
    subject String,
    action LowCardinality(String),
    target String,
    outcome LowCardinality(String),
    trace_ids Array(String),
    INDEX by_time at TYPE minmax
) ENGINE = {{engine "ReplacingMergeTree"}} ORDER BY (project, writer, seq) SETTINGS {{settings}};
{{distribute "mcpd_audit" "cityHash64(writer)"}};

-- Kept apart from the rows, so that a removed last row shows.
CREATE TABLE IF NOT EXISTS {{local "mcpd_audit_heads"}} {{onCluster}} (
    project LowCardinality(String),
    writer LowCardinality(String),
    seq Int64,
    hash String
) ENGINE = {{engine "ReplacingMergeTree" "seq"}} ORDER BY (project, writer) SETTINGS {{settings}};
{{distribute "mcpd_audit_heads" "cityHash64(writer)"}};

CREATE MATERIALIZED VIEW IF NOT EXISTS mcpd_audit_to_heads {{onCluster}} TO {{local "mcpd_audit_heads"}}
AS SELECT project, writer, seq, hash FROM {{local "mcpd_audit"}};
