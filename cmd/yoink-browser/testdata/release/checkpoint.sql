SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA yoink;
CREATE TYPE yoink.river_job_state AS ENUM (
    'available',
    'cancelled',
    'completed',
    'discarded',
    'pending',
    'retryable',
    'running',
    'scheduled'
);
CREATE FUNCTION yoink.river_job_state_in_bitmask(bitmask bit, state yoink.river_job_state) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT CASE state
        WHEN 'available' THEN get_bit(bitmask, 7)
        WHEN 'cancelled' THEN get_bit(bitmask, 6)
        WHEN 'completed' THEN get_bit(bitmask, 5)
        WHEN 'discarded' THEN get_bit(bitmask, 4)
        WHEN 'pending'   THEN get_bit(bitmask, 3)
        WHEN 'retryable' THEN get_bit(bitmask, 2)
        WHEN 'running'   THEN get_bit(bitmask, 1)
        WHEN 'scheduled' THEN get_bit(bitmask, 0)
        ELSE 0
    END = 1;
$$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE yoink.crawl (
    version integer NOT NULL,
    begun_by text,
    max_depth bigint DEFAULT '-1'::integer NOT NULL,
    max_pages bigint DEFAULT 0 NOT NULL,
    settings bytea,
    done bigint DEFAULT 0 NOT NULL,
    failed bigint DEFAULT 0 NOT NULL,
    queued bigint DEFAULT 0 NOT NULL,
    in_hand bigint DEFAULT 0 NOT NULL,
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
CREATE TABLE yoink.records (
    "position" bigint NOT NULL,
    record bytea NOT NULL
);
CREATE TABLE yoink.river_job (
    id bigint NOT NULL,
    state yoink.river_job_state DEFAULT 'available'::yoink.river_job_state NOT NULL,
    attempt smallint DEFAULT 0 NOT NULL,
    max_attempts smallint DEFAULT 25 NOT NULL,
    attempted_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    finalized_at timestamp with time zone,
    scheduled_at timestamp with time zone DEFAULT now() NOT NULL,
    priority smallint DEFAULT 1 NOT NULL,
    args jsonb NOT NULL,
    attempted_by text[],
    errors jsonb[],
    kind text NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    queue text DEFAULT 'default'::text NOT NULL,
    tags character varying(255)[] DEFAULT '{}'::character varying[] NOT NULL,
    unique_key bytea,
    unique_states bit(8),
    CONSTRAINT finalized_or_finalized_at_null CHECK ((((finalized_at IS NULL) AND (state <> ALL (ARRAY['cancelled'::yoink.river_job_state, 'completed'::yoink.river_job_state, 'discarded'::yoink.river_job_state]))) OR ((finalized_at IS NOT NULL) AND (state = ANY (ARRAY['cancelled'::yoink.river_job_state, 'completed'::yoink.river_job_state, 'discarded'::yoink.river_job_state]))))),
    CONSTRAINT kind_length CHECK (((char_length(kind) > 0) AND (char_length(kind) < 128))),
    CONSTRAINT max_attempts_is_positive CHECK ((max_attempts > 0)),
    CONSTRAINT priority_in_range CHECK (((priority >= 1) AND (priority <= 4))),
    CONSTRAINT queue_length CHECK (((char_length(queue) > 0) AND (char_length(queue) < 128)))
);
CREATE SEQUENCE yoink.river_job_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE yoink.river_job_id_seq OWNED BY yoink.river_job.id;
CREATE UNLOGGED TABLE yoink.river_leader (
    elected_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    leader_id text NOT NULL,
    name text DEFAULT 'default'::text NOT NULL,
    CONSTRAINT leader_id_length CHECK (((char_length(leader_id) > 0) AND (char_length(leader_id) < 128))),
    CONSTRAINT name_length CHECK ((name = 'default'::text))
);
CREATE TABLE yoink.river_migration (
    line text NOT NULL,
    version bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT line_length CHECK (((char_length(line) > 0) AND (char_length(line) < 128))),
    CONSTRAINT version_gte_1 CHECK ((version >= 1))
);
CREATE TABLE yoink.river_notification (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    payload text NOT NULL,
    topic text NOT NULL,
    CONSTRAINT topic_length CHECK (((length(topic) > 0) AND (length(topic) < 128)))
);
CREATE SEQUENCE yoink.river_notification_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE yoink.river_notification_id_seq OWNED BY yoink.river_notification.id;
CREATE TABLE yoink.river_queue (
    name text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    paused_at timestamp with time zone,
    updated_at timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
);
CREATE TABLE yoink.workers (
    name text NOT NULL,
    prefetch integer NOT NULL,
    seen_at timestamp with time zone NOT NULL
);
ALTER TABLE ONLY yoink.river_job ALTER COLUMN id SET DEFAULT nextval('yoink.river_job_id_seq'::regclass);
ALTER TABLE ONLY yoink.river_notification ALTER COLUMN id SET DEFAULT nextval('yoink.river_notification_id_seq'::regclass);
INSERT INTO yoink.crawl VALUES (1, 'yoink-RMX4I25JLKJVJ5JIDCAXFUWZ4G', -1, 1000, '{"key_version":1,"start":["http://shop.test/"],"strategy":"same-hostname","keep_fragments":false,"sitemap":false,"allow_private":false,"ignore_robots":false,"job":{"--exclude":"[\\"*/admin\\"]","--user-data":"{\\"shop\\":7}","routes":"{\\"default\\":{\\"follow\\":[{\\"selector\\":\\"a.item\\",\\"label\\":\\"product\\"},{\\"selector\\":\\"a:not(.item)\\"}]},\\"product\\":{\\"fields\\":{\\"price\\":\\".price\\"}}}"},"logged_in":false,"rate":0,"retries":2,"save_html":true,"explain":true,"render":"never","max_page_size":67108864,"timeout":30000000000,"wait_for":"","scroll":false,"click":"","explore":false,"user_agent":"","insecure":false}', 3, 1, 2, 0, 5);
INSERT INTO yoink.dropped VALUES ('exclude', 1);
INSERT INTO yoink.entries VALUES (1, 1, 'd2aed492-f79a-8b68-237f-bef35e4b9f03', 0, 0, 3, 'shop.test', NULL, NULL, '{2,3,4,5}');
INSERT INTO yoink.entries VALUES (2, 2, '537884c3-e235-9e46-d7e0-0931ee981940', 1, 0, 3, 'shop.test', NULL, NULL, NULL);
INSERT INTO yoink.entries VALUES (3, 3, '105cd020-bd9a-0148-b64f-a4215abea193', 1, 0, 3, 'shop.test', NULL, NULL, NULL);
INSERT INTO yoink.entries VALUES (4, NULL, 'cd479bda-0249-f9e7-495e-4a9b8663258d', 1, 0, 1, 'shop.test', 'http://shop.test/toaster', '{"request":{"url":"http://shop.test/toaster","unique_key":"http://shop.test/toaster","method":"GET","headers":{},"payload":"","label":"product","user_data":{"shop":7},"text":"Toaster","rel":"","source":"http://shop.test/"},"strategy":"same-hostname"}', NULL);
INSERT INTO yoink.entries VALUES (5, NULL, 'faf31372-e22a-140e-5388-57a8fabe20c7', 1, 0, 1, 'shop.test', 'http://shop.test/about', '{"request":{"url":"http://shop.test/about","unique_key":"http://shop.test/about","method":"GET","headers":{},"payload":"","label":"","user_data":{"shop":7},"text":"About","rel":"","source":"http://shop.test/"},"strategy":"same-hostname"}', NULL);
INSERT INTO yoink.records VALUES (1, '{"url":"http://shop.test/","final_url":"http://shop.test/","status_code":200,"title":"Shop","text":"Kettle Gone Toaster About Admin","links":["http://shop.test/kettle","http://shop.test/gone","http://shop.test/toaster","http://shop.test/about","http://shop.test/admin"],"metadata":{"description":"Kitchen things"},"depth":0,"crawled_at":"2026-12-27T07:19:43.803Z","label":"","user_data":null,"source":"","rendered":"http","html":"<html><head><title>Shop</title><meta name=\\"description\\" content=\\"Kitchen things\\"/></head><body><a class=\\"item\\" href=\\"/kettle\\">Kettle</a> <a class=\\"item\\" href=\\"/gone\\">Gone</a> <a class=\\"item\\" href=\\"/toaster\\">Toaster</a> <a href=\\"/about\\">About</a> <a href=\\"/admin\\">Admin</a></body></html>","dropped":[{"url":"http://shop.test/admin","reason":"exclude"}]}');
INSERT INTO yoink.records VALUES (2, '{"url":"http://shop.test/kettle","final_url":"http://shop.test/kettle","status_code":200,"title":"Kettle","text":"9","links":[],"metadata":{},"depth":1,"crawled_at":"2026-12-27T07:19:43.836Z","label":"product","user_data":{"shop":7},"source":"http://shop.test/","rendered":"http","data":{"price":"9"},"html":"<html><head><title>Kettle</title></head><body><b class=\\"price\\">9</b></body></html>"}');
INSERT INTO yoink.records VALUES (3, '{"url":"http://shop.test/gone","final_url":"http://shop.test/gone","status_code":404,"title":"","text":"","links":[],"metadata":{},"depth":1,"crawled_at":"2026-12-27T07:19:43.839Z","label":"product","user_data":{"shop":7},"source":"http://shop.test/","rendered":"http","error":"HTTP 404 Not Found"}');
INSERT INTO yoink.river_job VALUES (6, 'available', 0, 1, NULL, '2026-12-27 07:19:45.830741+00', NULL, '2026-12-27 07:19:45.831919+00', 1, '{"host": "shop.test", "entry": 4}', NULL, NULL, 'page', '{}', 'default', '{}', NULL, NULL);
INSERT INTO yoink.river_job VALUES (7, 'available', 0, 1, NULL, '2026-12-27 07:19:45.834205+00', NULL, '2026-12-27 07:19:45.834706+00', 1, '{"host": "shop.test", "entry": 5}', NULL, NULL, 'page', '{}', 'default', '{}', NULL, NULL);
INSERT INTO yoink.river_migration VALUES ('main', 1, '2026-12-27 07:19:43.591908+00');
INSERT INTO yoink.river_migration VALUES ('main', 2, '2026-12-27 07:19:43.613619+00');
INSERT INTO yoink.river_migration VALUES ('main', 3, '2026-12-27 07:19:43.653213+00');
INSERT INTO yoink.river_migration VALUES ('main', 4, '2026-12-27 07:19:43.654711+00');
INSERT INTO yoink.river_migration VALUES ('main', 5, '2026-12-27 07:19:43.666877+00');
INSERT INTO yoink.river_migration VALUES ('main', 6, '2026-12-27 07:19:43.715878+00');
INSERT INTO yoink.river_migration VALUES ('main', 7, '2026-12-27 07:19:43.719541+00');
INSERT INTO yoink.river_migration VALUES ('main', 8, '2026-12-27 07:19:43.726466+00');
INSERT INTO yoink.river_queue VALUES ('default', '2026-12-27 07:19:43.780532+00', '{}', NULL, '2026-12-27 07:19:43.780532+00');
SELECT pg_catalog.setval('yoink.river_job_id_seq', 7, true);
SELECT pg_catalog.setval('yoink.river_notification_id_seq', 1, false);
ALTER TABLE ONLY yoink.dropped
    ADD CONSTRAINT dropped_pkey PRIMARY KEY (reason);
ALTER TABLE ONLY yoink.entries
    ADD CONSTRAINT entries_digest_key UNIQUE (digest);
ALTER TABLE ONLY yoink.entries
    ADD CONSTRAINT entries_pkey PRIMARY KEY (id);
ALTER TABLE ONLY yoink.hosts
    ADD CONSTRAINT hosts_pkey PRIMARY KEY (host);
ALTER TABLE ONLY yoink.records
    ADD CONSTRAINT records_pkey PRIMARY KEY ("position");
ALTER TABLE ONLY yoink.river_job
    ADD CONSTRAINT river_job_pkey PRIMARY KEY (id);
ALTER TABLE ONLY yoink.river_leader
    ADD CONSTRAINT river_leader_pkey PRIMARY KEY (name);
ALTER TABLE ONLY yoink.river_migration
    ADD CONSTRAINT river_migration_pkey1 PRIMARY KEY (line, version);
ALTER TABLE ONLY yoink.river_notification
    ADD CONSTRAINT river_notification_pkey PRIMARY KEY (id);
ALTER TABLE ONLY yoink.river_queue
    ADD CONSTRAINT river_queue_pkey PRIMARY KEY (name);
ALTER TABLE ONLY yoink.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (name);
CREATE INDEX on_offer ON yoink.entries USING btree (host) WHERE (state = 1);
CREATE INDEX river_job_args_index ON yoink.river_job USING gin (args);
CREATE INDEX river_job_kind ON yoink.river_job USING btree (kind);
CREATE INDEX river_job_metadata_index ON yoink.river_job USING gin (metadata);
CREATE INDEX river_job_prioritized_fetching_index ON yoink.river_job USING btree (state, queue, priority, scheduled_at, id);
CREATE INDEX river_job_state_and_finalized_at_index ON yoink.river_job USING btree (state, finalized_at) WHERE (finalized_at IS NOT NULL);
CREATE UNIQUE INDEX river_job_unique_idx ON yoink.river_job USING btree (unique_key) WHERE ((unique_key IS NOT NULL) AND (unique_states IS NOT NULL) AND yoink.river_job_state_in_bitmask(unique_states, state));
CREATE INDEX river_notification_created_at_idx ON yoink.river_notification USING btree (created_at);
CREATE INDEX river_notification_topic_id_idx ON yoink.river_notification USING btree (topic, id);
CREATE INDEX waiting ON yoink.entries USING btree (host, depth, id) WHERE (state = 0);
