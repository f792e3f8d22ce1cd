ALTER TABLE {{local "mcpd_audit"}} {{onCluster}} ADD COLUMN IF NOT EXISTS detail String;

-- On a cluster this is the distributed table. Otherwise it is the same one, and nothing happens.
ALTER TABLE mcpd_audit {{onCluster}} ADD COLUMN IF NOT EXISTS detail String;
