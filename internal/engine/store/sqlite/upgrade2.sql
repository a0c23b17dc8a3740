-- Format 2 hands out entries by rank, and keeps notes.
ALTER TABLE entries ADD COLUMN rank INTEGER NOT NULL DEFAULT 0;
DROP INDEX queued;
CREATE INDEX queued ON entries (host, rank, depth, id) WHERE state = 0;
CREATE TABLE notes (name TEXT PRIMARY KEY, note BLOB NOT NULL) WITHOUT ROWID
