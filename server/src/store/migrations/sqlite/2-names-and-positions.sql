-- In schema 2, `name` is the display name. This is the name that the player requested, if that differs.
ALTER TABLE characters ADD COLUMN requested_name TEXT;

-- Equal for reserved names that look alike. It is set together with `reserved_key`.
ALTER TABLE characters ADD COLUMN reserved_skeleton TEXT;
CREATE INDEX characters_by_skeleton ON characters (reserved_skeleton) WHERE reserved_skeleton IS NOT NULL;

-- Positions in maps that were not loaded at the latest login, as a JSON array.
ALTER TABLE characters ADD COLUMN retained_positions TEXT;

-- Distinguishes this character from one with the same ID in another database. It is random for a new character.
ALTER TABLE characters ADD COLUMN nonce INTEGER NOT NULL DEFAULT 0;

-- The position of each map's top left corner in its file when it was first served. Saved positions are relative to it.
CREATE TABLE map_origins (
    map  TEXT NOT NULL PRIMARY KEY,
    x_cm INTEGER NOT NULL,
    y_cm INTEGER NOT NULL
) STRICT;

-- A sanction remains when its character is deleted, and the name must not. The column is emptied, not dropped,
-- so that a newer node that is started beside older ones by mistake does not break their logins.
UPDATE sanctions SET name = '';
