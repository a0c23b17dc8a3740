package postgres

import (
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
)

// insertOffers tops up each host's offers with its nearest waiting entries. A host has enough for every worker, or if it
// is paced, for its next few turns. So a host with a million entries puts only a few jobs in the way of the others.
const insertOffers = `
WITH chosen AS (
  SELECT nextval('yoink.tokens') AS token, e.id, e.rank, e.depth, r.host, greatest(statement_timestamp() + r.delay, h.turn - $3::interval) AS due
  FROM unnest($1::text[], $2::interval[]) r (host, delay)
  LEFT JOIN yoink.hosts h ON h.host = r.host
  CROSS JOIN LATERAL (
    SELECT id, rank, depth FROM yoink.entries WHERE state = 0 AND host = r.host ORDER BY rank, depth, id
    LIMIT greatest(0,
      least((SELECT greatest(8, 2 * sum(prefetch)) FROM yoink.workers), 2 + floor(extract(epoch FROM $3::interval) / nullif(extract(epoch FROM h.pace), 0)))::bigint
      - (SELECT count(*) FROM yoink.offers WHERE holder IS NULL AND NOT is_retry AND host = r.host))
  ) e
  WHERE (` + isShelved + `) IS NOT TRUE
), marked AS (
  UPDATE yoink.entries SET state = 1 WHERE id = ANY(ARRAY(SELECT id FROM chosen))
), made AS (
  INSERT INTO yoink.offers (token, entry, host) SELECT token, id, host FROM chosen
)
SELECT token, host, due FROM chosen ORDER BY rank, depth, id`

// touch notes that a host may be short of offers.
func (c *change) touch(host string, delay time.Duration) {
	c.refill[host] = max(c.refill[host], delay)
}

func (c *change) touchAll(hosts []string) {
	for _, host := range hosts {
		c.touch(host, 0)
	}
}

func (c *change) makeOffers() {
	var hosts []string
	var delays []time.Duration
	for host, delay := range c.refill {
		hosts, delays = append(hosts, host), append(delays, delay)
	}
	if len(hosts) > 0 {
		c.writes.Queue(insertOffers, hosts, delays, turnLead).Query(c.addJobs)
	}
}

// addJobs reads new offers, each with the time at which it is due by the database's clock.
func (c *change) addJobs(rows pgx.Rows) error {
	var args pageArgs
	var due time.Time
	return eachRow(func() {
		c.jobs = append(c.jobs, river.InsertManyParams{Args: args, InsertOpts: &river.InsertOpts{Queue: c.queue, ScheduledAt: due}})
	}, &args.Token, &args.Host, &due)(rows)
}

// lease puts offers in a process's hands.
func (c *change) lease(tokens []int64, holder string) {
	if len(tokens) > 0 {
		c.writes.Queue("UPDATE yoink.offers SET holder = $2, renewed_at = clock_timestamp() WHERE token = ANY($1)", tokens, holder)
	}
}

// withdraw deletes offers and lets their entries wait again. The caller touches their hosts.
func (c *change) withdraw(tokens []int64) {
	if len(tokens) > 0 {
		c.writes.Queue(`WITH gone AS (DELETE FROM yoink.offers WHERE token = ANY($1) RETURNING entry)
			UPDATE yoink.entries SET state = 0 WHERE id = ANY(ARRAY(SELECT entry FROM gone))`, tokens)
	}
}

// postpone replaces an offer with one for later, and spends an attempt.
func (c *change) postpone(token int64, after time.Duration) {
	c.writes.Queue(`WITH gone AS (DELETE FROM yoink.offers WHERE token = $1 RETURNING entry, host),
		spent AS (UPDATE yoink.entries SET attempts = attempts + 1 WHERE id = (SELECT entry FROM gone))
		INSERT INTO yoink.offers (entry, host, is_retry) SELECT entry, host, true FROM gone
		RETURNING token, host, clock_timestamp() + $2::interval`, token, after).Query(c.addJobs)
}

func (c *change) complete(tokens []int64) {
	if len(tokens) > 0 {
		c.writes.Queue("DELETE FROM yoink.offers WHERE token = ANY($1)", tokens)
	}
}
