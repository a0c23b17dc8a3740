package postgres

import "time"

// These statements write River's table directly. Its Insert leaves a job for later to the leader's scheduler, which
// runs every five seconds, while its fetch honours scheduled_at at once, by the database's clock. And it has no
// call that parks a job.

// insertJobs tops up each host's jobs with its nearest waiting entries. A host has enough for every worker, or if it
// is paced, for its next few turns. So a host with a million entries puts only a few jobs in the way of the others.
const insertJobs = `
WITH demand AS (
  SELECT greatest(8, 2 * sum(prefetch)) AS jobs FROM yoink.workers
), chosen AS (
  SELECT e.id, e.depth, r.host, greatest(clock_timestamp() + r.delay, h.turn - $3::interval) AS due
  FROM unnest($1::text[], $2::interval[]) r (host, delay)
  CROSS JOIN demand
  LEFT JOIN yoink.hosts h ON h.host = r.host
  CROSS JOIN LATERAL (
    SELECT id, depth FROM yoink.entries WHERE state = 0 AND host = r.host ORDER BY depth, id
    LIMIT greatest(0,
      least(demand.jobs, 2 + floor(extract(epoch FROM $3::interval) / nullif(extract(epoch FROM h.pace), 0)))::bigint
      - (SELECT count(*) FROM yoink.entries WHERE state = 1 AND host = r.host))
  ) e
), offered AS (
  UPDATE yoink.entries SET state = 1 WHERE id = ANY(ARRAY(SELECT id FROM chosen))
)
INSERT INTO yoink.river_job (kind, args, max_attempts, scheduled_at)
SELECT 'page', jsonb_build_object('entry', id, 'host', host), 1, due FROM chosen ORDER BY depth, id`

// touch notes that a host may be short of jobs.
func (c *change) touch(host string, delay time.Duration) {
	c.refill[host] = max(c.refill[host], delay)
}

func (c *change) makeJobs() {
	var hosts []string
	var delays []time.Duration
	for host, delay := range c.refill {
		hosts, delays = append(hosts, host), append(delays, delay)
	}
	if len(hosts) > 0 {
		c.writes.Queue(insertJobs, hosts, delays, turnLead)
	}
}

// park marks jobs as in hand. River leaves a pending job alone, and its attempted_at serves as the lease.
func (c *change) park(jobs []int64) {
	if len(jobs) > 0 {
		c.writes.Queue(`WITH parked AS (
			UPDATE yoink.river_job SET state = 'pending', attempted_at = clock_timestamp(), finalized_at = NULL WHERE id = ANY($1) RETURNING args
		) UPDATE yoink.entries SET state = 2 WHERE id = ANY(ARRAY(SELECT (args->>'entry')::bigint FROM parked))`, jobs)
	}
}

// withdraw deletes jobs and lets their entries wait again. The caller touches their hosts.
func (c *change) withdraw(jobs []int64) {
	if len(jobs) > 0 {
		c.writes.Queue(`WITH gone AS (DELETE FROM yoink.river_job WHERE id = ANY($1) RETURNING args)
			UPDATE yoink.entries SET state = 0 WHERE id = ANY(ARRAY(SELECT (args->>'entry')::bigint FROM gone))`, jobs)
	}
}

// postpone replaces a job with one for later, and spends an attempt.
func (c *change) postpone(job int64, after time.Duration) {
	c.writes.Queue(`WITH gone AS (DELETE FROM yoink.river_job WHERE id = $1 RETURNING args),
		spent AS (UPDATE yoink.entries SET attempts = attempts + 1 WHERE id = (SELECT (args->>'entry')::bigint FROM gone))
		INSERT INTO yoink.river_job (kind, args, max_attempts, scheduled_at) SELECT 'page', args, 1, clock_timestamp() + $2::interval FROM gone`, job, after)
}

func (c *change) complete(jobs []int64) {
	c.writes.Queue("DELETE FROM yoink.river_job WHERE id = ANY($1)", jobs)
}
