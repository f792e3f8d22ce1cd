ALTER TABLE audit ADD COLUMN detail TEXT NOT NULL DEFAULT ''; -- a JSON object, in the gateway's rows
