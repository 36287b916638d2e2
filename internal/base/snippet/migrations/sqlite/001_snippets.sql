-- +goose Up
CREATE TABLE snippets (
    id         TEXT NOT NULL PRIMARY KEY,
    body       BLOB NOT NULL,
    created_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
) STRICT;
