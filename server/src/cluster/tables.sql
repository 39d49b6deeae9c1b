-- Cluster membership. Every row belongs to a node, and is deleted with it.
CREATE TABLE IF NOT EXISTS nodes (
    id         BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    is_gateway BOOLEAN NOT NULL,
    -- The configuration fingerprint, which must be equal on all nodes.
    terms      TEXT NOT NULL,
    expires    TIMESTAMPTZ NOT NULL
);

-- Each node's maps, and its state in the latest reload. The columns about maps hold fingerprints.
CREATE TABLE IF NOT EXISTS node_maps (
    node             BIGINT PRIMARY KEY REFERENCES nodes ON DELETE CASCADE,
    -- Names the node in error messages.
    label            TEXT NOT NULL,
    -- The cluster's maps. Equal in all rows.
    committed        TEXT NOT NULL,
    running          TEXT NOT NULL,
    -- Counts the reloads that have asked this node to load its files.
    request_number   BIGINT NOT NULL DEFAULT 0,
    -- One of these two is set once the node has loaded its files for request_number.
    vote_fingerprint TEXT,
    vote_error       TEXT
);

-- The world node that runs each map.
CREATE TABLE IF NOT EXISTS owners (
    map  TEXT PRIMARY KEY,
    node BIGINT NOT NULL REFERENCES nodes ON DELETE CASCADE
);

-- The gateway that holds each online character, and the character's display name.
CREATE TABLE IF NOT EXISTS claims (
    character BIGINT PRIMARY KEY,
    node      BIGINT NOT NULL REFERENCES nodes ON DELETE CASCADE,
    name      TEXT NOT NULL,
    name_key  TEXT NOT NULL UNIQUE
);

CREATE INDEX IF NOT EXISTS claims_by_node ON claims (node);
