CREATE TABLE characters (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    name          TEXT NOT NULL,
    -- The normalized name, for searches.
    name_key      TEXT NOT NULL DEFAULT '',
    -- The sub claim of the JWT that the character belongs to.
    subject       TEXT UNIQUE,
    looks         INTEGER NOT NULL,
    -- Both are set together: only a name with a password is reserved.
    reserved_key  TEXT UNIQUE,
    password_hash TEXT,
    login         INTEGER NOT NULL DEFAULT 0,
    counter       INTEGER NOT NULL DEFAULT 0,
    tab           INTEGER NOT NULL DEFAULT 0,
    map           TEXT,
    x_cm          INTEGER,
    y_cm          INTEGER,
    -- The game's private data, as a JSON object.
    data          TEXT,
    seen_unix_s   INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT;

CREATE INDEX characters_by_name ON characters (name_key);

CREATE TABLE tokens (
    id        INTEGER PRIMARY KEY,
    sha256    BLOB NOT NULL UNIQUE,
    character INTEGER NOT NULL REFERENCES characters ON DELETE CASCADE,
    -- The ID of the browser that the token was issued to.
    browser   INTEGER
) STRICT;

CREATE INDEX tokens_by_character ON tokens (character);
CREATE INDEX tokens_by_browser ON tokens (browser) WHERE browser IS NOT NULL;

-- A ban or a mute has one row for each character, subject, browser or address that it targets, named in `mark`.
-- The rows remain when the character is deleted.
CREATE TABLE sanctions (
    character    INTEGER NOT NULL,
    kind         TEXT NOT NULL,
    mark         TEXT NOT NULL,
    -- Characters with an ID up to this one are exempt.
    spares_up_to INTEGER NOT NULL,
    name         TEXT NOT NULL,
    reason       TEXT NOT NULL,
    until_unix_s INTEGER NOT NULL,
    PRIMARY KEY (character, kind, mark)
) STRICT;

CREATE INDEX sanctions_by_mark ON sanctions (mark);
