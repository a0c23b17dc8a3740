-- Format 1, which upgrade2.sql builds on.

-- The job, the counts and the cookies, each as JSON.
CREATE TABLE meta (
  name  TEXT PRIMARY KEY,
  value BLOB NOT NULL
) WITHOUT ROWID;

CREATE TABLE entries (
  id       INTEGER PRIMARY KEY,
  key      TEXT NOT NULL UNIQUE,
  host     TEXT NOT NULL,
  depth    INTEGER NOT NULL,
  state    INTEGER NOT NULL, -- 0 queued, 1 done, 2 past the depth limit, 3 skipped
  attempts INTEGER NOT NULL DEFAULT 0,
  request  BLOB,             -- dropped when done
  children BLOB              -- the ids of the entries that it links to, as varints
);

CREATE INDEX queued ON entries (host, depth, id) WHERE state = 0;

CREATE TABLE records (
  position INTEGER PRIMARY KEY,
  record   BLOB NOT NULL
)
