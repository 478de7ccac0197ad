-- +goose Up
-- An object is a JSON document, beside the columns by which it is looked up.
CREATE TABLE databases (
    name     TEXT PRIMARY KEY,
    location TEXT NOT NULL,
    document TEXT NOT NULL
) STRICT;
CREATE INDEX databases_by_location ON databases (location);

CREATE TABLE tables (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    db          TEXT NOT NULL,
    name        TEXT NOT NULL,
    location    TEXT NOT NULL,
    has_parents INTEGER NOT NULL, -- whether it has a foreign key, or sources
    document    TEXT NOT NULL,
    UNIQUE (db, name)
) STRICT;
CREATE INDEX tables_by_location ON tables (location);
CREATE INDEX tables_with_parents ON tables (id) WHERE has_parents;

CREATE TABLE storages (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    table_id INTEGER NOT NULL,
    digest   BLOB NOT NULL,
    document TEXT NOT NULL,
    UNIQUE (table_id, digest)
) STRICT;

CREATE TABLE partitions (
    table_id    INTEGER NOT NULL,
    name        TEXT NOT NULL,
    storage_id  INTEGER NOT NULL,
    location    TEXT, -- NULL for the table's location followed by the name
    create_time INTEGER NOT NULL,
    access_time INTEGER NOT NULL,
    parameters  TEXT NOT NULL,
    PRIMARY KEY (table_id, name)
) STRICT, WITHOUT ROWID;
CREATE INDEX partitions_by_location ON partitions (location) WHERE location IS NOT NULL;

CREATE TABLE column_statistics (
    table_id  INTEGER NOT NULL,
    part      TEXT NOT NULL, -- empty for the table itself
    name      TEXT NOT NULL,
    document  TEXT NOT NULL,
    PRIMARY KEY (table_id, part, name)
) STRICT, WITHOUT ROWID;

CREATE TABLE functions (
    db       TEXT NOT NULL,
    name     TEXT NOT NULL,
    document TEXT NOT NULL,
    PRIMARY KEY (db, name)
) STRICT;

CREATE TABLE events (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    time     INTEGER NOT NULL,
    document TEXT NOT NULL
) STRICT;
CREATE INDEX events_by_time ON events (time);

-- What must outlive a crash but is no object: the commit under way, staging folders, and explicit locks.
CREATE TABLE notes (
    kind     TEXT NOT NULL,
    key      TEXT NOT NULL,
    document TEXT NOT NULL,
    PRIMARY KEY (kind, key)
) STRICT, WITHOUT ROWID;
