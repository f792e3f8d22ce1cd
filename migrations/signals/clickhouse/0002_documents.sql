-- Datasets, cases, experiments, results, rules, monitors, notices and the ids of themes. Of the rows with one project,
-- kind and id, the one with the highest version counts, and the others get tombstones. On a cluster they lie on one shard.
CREATE TABLE IF NOT EXISTS {{local "mcpd_documents"}} {{onCluster}} (
    kind LowCardinality(String),
    project LowCardinality(String),
    id String,
    row_id UUID CODEC(NONE),
    version Int64,
    parent String,
    rank Int64,
    traces Array(String), -- two ids, or empty texts: the traces whose text it may hold
    body String,          -- one JSON object
    INDEX by_parent parent TYPE bloom_filter(0.001)
) ENGINE = {{engine "MergeTree"}} ORDER BY (kind, project, id) SETTINGS index_granularity = 256, {{settings}};
{{distribute "mcpd_documents" "0"}};
