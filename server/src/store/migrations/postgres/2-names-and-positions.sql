-- Text columns use COLLATE "C", so that ranges of names compare by code point, as in SQLite.

-- In schema 2, `name` is the display name. This is the name that the player requested, if that differs.
ALTER TABLE characters ADD COLUMN requested_name TEXT COLLATE "C";

-- Equal for reserved names that look alike. It is set together with `reserved_key`.
ALTER TABLE characters ADD COLUMN reserved_skeleton TEXT COLLATE "C";
CREATE INDEX characters_by_skeleton ON characters (reserved_skeleton) WHERE reserved_skeleton IS NOT NULL;

-- Positions in maps that were not loaded at the latest login, as a JSON array.
ALTER TABLE characters ADD COLUMN retained_positions TEXT COLLATE "C";

-- Distinguishes this character from one with the same ID in another database. It is random for a new character.
ALTER TABLE characters ADD COLUMN nonce BIGINT NOT NULL DEFAULT 0;

-- The position of each map's top left corner in its file when it was first served. Saved positions are relative to it.
CREATE TABLE map_origins (
    map  TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    x_cm BIGINT NOT NULL,
    y_cm BIGINT NOT NULL
);

-- A sanction remains when its character is deleted, and the name must not. The column is emptied, not dropped,
-- so that a newer node that is started beside older ones by mistake does not break their logins.
UPDATE sanctions SET name = '';
