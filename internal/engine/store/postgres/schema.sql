-- Requests, records and settings are bytea, since jsonb refuses \u0000 and rewrites what it keeps.

-- A named crawl has tables of its own: see tables.go. offers.sql and upgrade3.sql have more.

-- One row, which every change locks first.
CREATE TABLE yoink.crawl (
  version    integer NOT NULL,
  begun_by   text,                      -- null until a crawl has begun
  max_depth  bigint NOT NULL DEFAULT -1,
  max_pages  bigint NOT NULL DEFAULT 0,
  settings   bytea,
  done       bigint NOT NULL DEFAULT 0,
  failed     bigint NOT NULL DEFAULT 0,
  queued     bigint NOT NULL DEFAULT 0,
  leased     bigint NOT NULL DEFAULT 0,
  last_entry bigint NOT NULL DEFAULT 0
);

CREATE TABLE yoink.dropped (
  reason text PRIMARY KEY,
  count  bigint NOT NULL
);

CREATE TABLE yoink.entries (
  id       bigint PRIMARY KEY,
  job      bigint,               -- the token of the offer that committed it
  digest   uuid NOT NULL UNIQUE, -- half of the key's SHA-256, since a key can be too long for an index
  depth    integer NOT NULL,
  attempts integer NOT NULL DEFAULT 0,
  state    smallint NOT NULL,    -- 0 waiting, 1 has an offer, 3 done, 4 past the depth limit, 5 skipped
  host     text NOT NULL,
  key      bytea,                -- dropped when done
  request  bytea,                -- dropped when done
  children bigint[]
) WITH (autovacuum_vacuum_scale_factor = 0.02);

CREATE INDEX ON yoink.entries (host, depth, id) WHERE state = 0;

CREATE TABLE yoink.records (
  position bigint PRIMARY KEY,
  record   bytea NOT NULL
);

-- Only hosts that have been paced or paused have a row.
CREATE TABLE yoink.hosts (
  host text PRIMARY KEY,
  turn timestamptz NOT NULL,
  pace interval NOT NULL DEFAULT '0'
);

CREATE TABLE yoink.workers (
  name     text PRIMARY KEY,
  prefetch integer NOT NULL,
  seen_at  timestamptz NOT NULL
);
