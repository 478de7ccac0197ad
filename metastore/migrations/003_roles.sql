-- +goose Up
-- Privileges are kept in the documents of their tables and databases, so they follow a rename and end with a drop.
CREATE TABLE roles (
    name     TEXT PRIMARY KEY,
    document TEXT NOT NULL
) STRICT;
