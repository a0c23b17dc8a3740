-- A crawl with schema version 3: a dump of version 2, and what its upgrade added. It goes on top of River's migration 8.
CREATE TABLE yoink.crawl (
    version integer NOT NULL,
    begun_by text,
    max_depth bigint DEFAULT '-1'::integer NOT NULL,
    max_pages bigint DEFAULT 0 NOT NULL,
    settings bytea,
    done bigint DEFAULT 0 NOT NULL,
    failed bigint DEFAULT 0 NOT NULL,
    queued bigint DEFAULT 0 NOT NULL,
    leased bigint DEFAULT 0 NOT NULL,
    last_entry bigint DEFAULT 0 NOT NULL
);
CREATE TABLE yoink.dropped (
    reason text NOT NULL,
    count bigint NOT NULL
);
CREATE TABLE yoink.entries (
    id bigint NOT NULL,
    job bigint,
    digest uuid NOT NULL,
    depth integer NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    state smallint NOT NULL,
    host text NOT NULL,
    key bytea,
    request bytea,
    children bigint[]
)
WITH (autovacuum_vacuum_scale_factor='0.02');
CREATE TABLE yoink.hosts (
    host text NOT NULL,
    turn timestamp with time zone NOT NULL,
    pace interval DEFAULT '00:00:00'::interval NOT NULL
);
CREATE TABLE yoink.offers (
    token bigint NOT NULL,
    entry bigint NOT NULL,
    host text NOT NULL,
    is_retry boolean DEFAULT false NOT NULL,
    holder text,
    renewed_at timestamp with time zone
)
WITH (autovacuum_vacuum_scale_factor='0.02');
CREATE TABLE yoink.records (
    "position" bigint NOT NULL,
    record bytea NOT NULL
);
CREATE SEQUENCE yoink.tokens
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE yoink.tokens OWNED BY yoink.offers.token;
CREATE TABLE yoink.workers (
    name text NOT NULL,
    prefetch integer NOT NULL,
    seen_at timestamp with time zone NOT NULL
);
ALTER TABLE ONLY yoink.offers ALTER COLUMN token SET DEFAULT nextval('yoink.tokens'::regclass);
INSERT INTO yoink.crawl VALUES (2, 'yoink-GSGBGJJJZD4HYL4S5JEVHQ7NIB', -1, 1, '\x7b226b65795f76657273696f6e223a312c227374617274223a5b22687474703a2f2f73686f702e746573742f225d2c227374726174656779223a2273616d652d686f73746e616d65222c226b6565705f667261676d656e7473223a66616c73652c22736974656d6170223a66616c73652c22616c6c6f775f70726976617465223a66616c73652c2269676e6f72655f726f626f7473223a66616c73652c226a6f62223a7b7d2c226c6f676765645f696e223a66616c73652c2272617465223a302c2272657472696573223a322c22736176655f68746d6c223a66616c73652c226578706c61696e223a66616c73652c2272656e646572223a226175746f222c226d61785f706167655f73697a65223a36373130383836342c2274696d656f7574223a33303030303030303030302c22776169745f666f72223a22222c227363726f6c6c223a66616c73652c22636c69636b223a22222c226578706c6f7265223a66616c73652c22757365725f6167656e74223a22222c22696e736563757265223a66616c73657d', 1, 0, 2, 0, 3);
INSERT INTO yoink.entries VALUES (1, 1, 'd2aed492-f79a-8b68-237f-bef35e4b9f03', 0, 0, 3, 'shop.test', NULL, NULL, '{2,3}');
INSERT INTO yoink.entries VALUES (2, NULL, 'b99d19ff-219a-ebba-c831-4c5cddd61a29', 1, 0, 1, 'shop.test', '\x687474703a2f2f73686f702e746573742f61', '\x7b2272657175657374223a7b2275726c223a22687474703a2f2f73686f702e746573742f61222c22756e697175655f6b6579223a22687474703a2f2f73686f702e746573742f61222c226d6574686f64223a22474554222c2268656164657273223a7b7d2c227061796c6f6164223a22222c226c6162656c223a22222c22757365725f64617461223a6e756c6c2c2274657874223a226c696e6b222c2272656c223a22222c22736f75726365223a22687474703a2f2f73686f702e746573742f227d2c227374726174656779223a2273616d652d686f73746e616d65227d', NULL);
INSERT INTO yoink.entries VALUES (3, NULL, 'd7c03a3b-cc96-c1d4-1896-242756b6c488', 1, 0, 1, 'shop.test', '\x687474703a2f2f73686f702e746573742f62', '\x7b2272657175657374223a7b2275726c223a22687474703a2f2f73686f702e746573742f62222c22756e697175655f6b6579223a22687474703a2f2f73686f702e746573742f62222c226d6574686f64223a22474554222c2268656164657273223a7b7d2c227061796c6f6164223a22222c226c6162656c223a22222c22757365725f64617461223a6e756c6c2c2274657874223a226c696e6b222c2272656c223a22222c22736f75726365223a22687474703a2f2f73686f702e746573742f227d2c227374726174656779223a2273616d652d686f73746e616d65227d', NULL);
INSERT INTO yoink.offers VALUES (1, 2, 'shop.test', false, NULL, NULL);
INSERT INTO yoink.offers VALUES (2, 3, 'shop.test', false, NULL, NULL);
INSERT INTO yoink.records VALUES (1, '\x7b2275726c223a22687474703a2f2f73686f702e746573742f222c2266696e616c5f75726c223a22687474703a2f2f73686f702e746573742f222c227374617475735f636f6465223a3230302c227469746c65223a2253686f70222c2274657874223a226c696e6b6c696e6b222c226c696e6b73223a5b22687474703a2f2f73686f702e746573742f61222c22687474703a2f2f73686f702e746573742f62225d2c226d65746164617461223a7b7d2c226465707468223a302c22637261776c65645f6174223a22323032362d31322d32355432313a30373a34372e3331375a222c226c6162656c223a22222c22757365725f64617461223a6e756c6c2c22736f75726365223a22222c2272656e6465726564223a2268747470227d');
SELECT pg_catalog.setval('yoink.tokens', 2, true);
ALTER TABLE ONLY yoink.dropped
    ADD CONSTRAINT dropped_pkey PRIMARY KEY (reason);
ALTER TABLE ONLY yoink.entries
    ADD CONSTRAINT entries_digest_key UNIQUE (digest);
ALTER TABLE ONLY yoink.entries
    ADD CONSTRAINT entries_pkey PRIMARY KEY (id);
ALTER TABLE ONLY yoink.hosts
    ADD CONSTRAINT hosts_pkey PRIMARY KEY (host);
ALTER TABLE ONLY yoink.offers
    ADD CONSTRAINT offers_pkey PRIMARY KEY (token);
ALTER TABLE ONLY yoink.records
    ADD CONSTRAINT records_pkey PRIMARY KEY ("position");
ALTER TABLE ONLY yoink.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (name);
CREATE INDEX offers_host_idx ON yoink.offers USING btree (host) WHERE ((holder IS NULL) AND (NOT is_retry));
CREATE INDEX waiting ON yoink.entries USING btree (host, depth, id) WHERE (state = 0);
INSERT INTO yoink.river_job (id, state, attempt, max_attempts, attempted_at, created_at, finalized_at, scheduled_at, priority, args, attempted_by, errors, kind, metadata, queue, tags, unique_key, unique_states) VALUES (4, 'available', 0, 25, NULL, '2026-12-29 02:54:58.270677+00', NULL, '2026-12-29 02:54:58.269436+00', 1, '{"host": "shop.test", "token": 1}', NULL, NULL, 'page', '{}', 'crawl-e3b0c44298fc1c149afbf4c8', '{}', NULL, NULL);
INSERT INTO yoink.river_job (id, state, attempt, max_attempts, attempted_at, created_at, finalized_at, scheduled_at, priority, args, attempted_by, errors, kind, metadata, queue, tags, unique_key, unique_states) VALUES (5, 'available', 0, 25, NULL, '2026-12-29 02:54:58.270677+00', NULL, '2026-12-29 02:54:58.269436+00', 1, '{"host": "shop.test", "token": 2}', NULL, NULL, 'page', '{}', 'crawl-e3b0c44298fc1c149afbf4c8', '{}', NULL, NULL);
SELECT pg_catalog.setval('yoink.river_job_id_seq', 5, true);
ALTER TABLE yoink.entries ADD COLUMN rank smallint NOT NULL DEFAULT 0;
DO $$ BEGIN
  EXECUTE 'DROP INDEX ' || (SELECT string_agg(indexrelid::regclass::text, ', ') FROM pg_index
    WHERE indrelid = $name$yoink.entries$name$::regclass AND indpred IS NOT NULL);
END $$;
CREATE INDEX ON yoink.entries (host, rank, depth, id) WHERE state = 0;
CREATE TABLE yoink.notes (digest uuid PRIMARY KEY, note bytea NOT NULL);
UPDATE yoink.crawl SET version = 3;
