-- One row. Each change to the next three tables raises it, and is stamped with it.
CREATE TABLE gateway_revision (
    revision INTEGER NOT NULL
) STRICT;
INSERT INTO gateway_revision VALUES (0);

-- A body is JSON. A deleted record keeps its row with an empty one, so that replicas learn of it.
CREATE TABLE gateway_servers (
    id TEXT NOT NULL PRIMARY KEY,
    revision INTEGER NOT NULL,
    body TEXT NOT NULL
) STRICT;

CREATE TABLE gateway_overrides (
    id TEXT NOT NULL PRIMARY KEY,
    revision INTEGER NOT NULL,
    body TEXT NOT NULL
) STRICT;

-- Here and below, a user is the SHA-256 of their id.
CREATE TABLE gateway_offboardings (
    id TEXT NOT NULL PRIMARY KEY,
    revision INTEGER NOT NULL,
    body TEXT NOT NULL
) STRICT;
CREATE INDEX gateway_offboardings_by_revision ON gateway_offboardings (revision);

CREATE TABLE broker_systems (
    name TEXT NOT NULL PRIMARY KEY,
    body TEXT NOT NULL
) STRICT;

CREATE TABLE broker_connections (
    system TEXT NOT NULL,
    user_key TEXT NOT NULL,
    sealed BLOB NOT NULL,
    PRIMARY KEY (system, user_key)
) STRICT;

CREATE TABLE broker_authenticators (
    user_key TEXT NOT NULL PRIMARY KEY,
    body TEXT NOT NULL
) STRICT;
