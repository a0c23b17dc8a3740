-- Format 3 hands out entries by rank, and keeps notes.
ALTER TABLE yoink.entries ADD COLUMN rank smallint NOT NULL DEFAULT 0;
DO $$ BEGIN
  EXECUTE 'DROP INDEX ' || (SELECT string_agg(indexrelid::regclass::text, ', ') FROM pg_index
    WHERE indrelid = $name$yoink.entries$name$::regclass AND indpred IS NOT NULL);
END $$;
CREATE INDEX ON yoink.entries (host, rank, depth, id) WHERE state = 0;
CREATE TABLE yoink.notes (digest uuid PRIMARY KEY, note bytea NOT NULL);
UPDATE yoink.crawl SET version = 3;
