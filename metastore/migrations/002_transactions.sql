-- +goose Up
-- A write that fails leaves no files, so only those that were aborted before the table came here are listed.
CREATE TABLE writes (
    table_id INTEGER PRIMARY KEY,
    document TEXT NOT NULL
) STRICT;

CREATE TABLE compactions (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    table_id INTEGER NOT NULL,
    part     TEXT NOT NULL, -- empty for the table itself
    state    TEXT NOT NULL,
    document TEXT NOT NULL
) STRICT;
CREATE INDEX compactions_by_table ON compactions (table_id, part);
CREATE INDEX compactions_by_state ON compactions (state);
