CREATE SEQUENCE yoink.tokens;

-- One attempt at an entry. A River job carries the token to a worker, who takes the lease by becoming the holder.
CREATE TABLE yoink.offers (
  token      bigint PRIMARY KEY DEFAULT nextval('yoink.tokens'),
  entry      bigint NOT NULL,
  host       text NOT NULL,
  is_retry   boolean NOT NULL DEFAULT false,
  holder     text,
  renewed_at timestamptz
) WITH (autovacuum_vacuum_scale_factor = 0.02);

ALTER SEQUENCE yoink.tokens OWNED BY yoink.offers.token;
CREATE INDEX ON yoink.offers (host) WHERE holder IS NULL AND NOT is_retry;
