-- Format 1 kept its leases in River's jobs. Their entries wait again, and keep their attempts.
-- The new name makes a process of format 1 fail at its next change, before it can store anything.
ALTER TABLE yoink.crawl RENAME COLUMN in_hand TO leased;
UPDATE yoink.crawl SET version = 2, leased = 0;
UPDATE yoink.entries SET state = 0 WHERE state IN (1, 2);
DROP INDEX yoink.on_offer;
