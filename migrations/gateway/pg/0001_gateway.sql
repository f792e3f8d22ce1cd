-- The tables of ../sqlite, which describes them. Names sort by their bytes, as they do there.
CREATE TABLE gateway_revision (
    revision BIGINT NOT NULL
);
INSERT INTO gateway_revision VALUES (0);

CREATE TABLE gateway_servers (
    id TEXT COLLATE "C" PRIMARY KEY,
    revision BIGINT NOT NULL,
    body TEXT NOT NULL
);

CREATE TABLE gateway_overrides (
    id TEXT COLLATE "C" PRIMARY KEY,
    revision BIGINT NOT NULL,
    body TEXT NOT NULL
);

CREATE TABLE gateway_offboardings (
    id TEXT COLLATE "C" PRIMARY KEY,
    revision BIGINT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX gateway_offboardings_by_revision ON gateway_offboardings (revision);

CREATE TABLE broker_systems (
    name TEXT COLLATE "C" PRIMARY KEY,
    body TEXT NOT NULL
);

CREATE TABLE broker_connections (
    system TEXT COLLATE "C",
    user_key TEXT COLLATE "C",
    sealed BYTEA NOT NULL,
    PRIMARY KEY (system, user_key)
);

CREATE TABLE broker_authenticators (
    user_key TEXT COLLATE "C" PRIMARY KEY,
    body TEXT NOT NULL
);
