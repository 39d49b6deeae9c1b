CREATE TABLE IF NOT EXISTS throng (
    version BIGINT NOT NULL,
    -- A random ID that distinguishes clusters that share a NATS server.
    cluster TEXT NOT NULL DEFAULT gen_random_uuid(),
    -- The epoch of the cluster's clock.
    founded TIMESTAMPTZ NOT NULL DEFAULT now()
);

INSERT INTO throng (version) SELECT 0 WHERE NOT EXISTS (SELECT FROM throng);

-- Equivalent to the SQLite function, so that queries are the same in both dialects.
CREATE OR REPLACE FUNCTION unixepoch() RETURNS BIGINT LANGUAGE SQL STABLE
    AS 'SELECT floor(extract(epoch FROM now()))::BIGINT';
