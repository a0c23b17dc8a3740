package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/yoink-browser/yoink/internal/engine/store"
)

// turnLead is how long before its host's turn a job is handed out. The process waits out the rest,
// so that River's polling does not slow a paced host.
const turnLead = 2 * pollInterval

// A bid asks for an offer to become a task, if it is wanted, and otherwise gives it back.
type bid struct {
	*offer
	wanted, noSlot bool
	interval       time.Duration

	// The answer is a task, or a short wait for the host's turn, or neither if the offer is gone.
	task *store.Task
	wait time.Duration
}

// A candidate is what the database knows of an offer.
type candidate struct {
	task store.Task
	// leased is set if an earlier try has granted it, and the answer was lost.
	leased bool
	wait   time.Duration
	pace   time.Duration
}

const selectCandidates = `
SELECT o.token, o.holder IS NOT NULL, e.key, e.host, e.request, e.rank, e.depth, e.attempts,
  coalesce(h.turn - clock_timestamp(), '0'), coalesce(h.pace, '0')
FROM yoink.offers o
JOIN yoink.entries e ON e.id = o.entry
LEFT JOIN yoink.hosts h ON h.host = e.host
WHERE o.token = ANY($1) AND coalesce(o.holder, $2) = $2`

const setTurn = `
INSERT INTO yoink.hosts (host, turn, pace) VALUES ($1, clock_timestamp() + $2::interval, $2)
ON CONFLICT (host) DO UPDATE SET turn = excluded.turn, pace = excluded.pace`

func (s *Queue) grant(ctx context.Context, bids []*bid) error {
	var tokens []int64
	s.mu.Lock()
	for _, b := range bids {
		if !s.inHand[b.token] {
			tokens = append(tokens, b.token)
		}
	}
	s.mu.Unlock()
	var candidates map[int64]candidate
	return s.change(ctx, func(reads *pgx.Batch) {
		// A claim that a crash undoes only makes its task stale, so it need not wait for the disk.
		reads.Queue("SET LOCAL synchronous_commit = off")
		candidates = map[int64]candidate{}
		var c candidate
		var key []byte
		t := &c.task
		reads.Queue(selectCandidates, tokens, s.name).Query(eachRow(func() {
			t.Key = string(key)
			candidates[t.ID] = c
		}, &t.ID, &c.leased, &key, &t.Host, &t.Request, &t.Rank, &t.Depth, &t.Attempts, &c.wait, &c.pace))
	}, func(_ context.Context, c *change) error {
		c.answer(bids, candidates, s.name)
		return nil
	})
}

func (c *change) answer(bids []*bid, candidates map[int64]candidate, holder string) {
	var leased, withdrawn []int64
	// taken has the waits that this change has begun.
	taken := map[string]time.Duration{}
	for _, b := range bids {
		b.task, b.wait = nil, 0
		known, exists := candidates[b.token]
		// A job can outlive a crawl that was deleted, and begun again under the same name.
		if !exists || known.task.Host != b.host {
			continue
		}
		delete(candidates, b.token)
		wait := max(known.wait, taken[b.host])
		switch {
		case known.leased && b.wanted:
			b.task = &known.task
		case !b.wanted || !c.hasRoom():
			if known.leased {
				c.inHand--
			}
			withdrawn = append(withdrawn, b.token)
			if b.noSlot {
				c.touch(b.host, 0)
			} else {
				c.touch(b.host, snooze)
			}
		case wait > turnLead:
			withdrawn = append(withdrawn, b.token)
			c.touch(b.host, 0)
		case wait > 0:
			b.wait = wait
		default:
			b.task = &known.task
			leased = append(leased, b.token)
			c.inHand++
			c.touch(b.host, 0)
			if taken[b.host] = b.interval; b.interval > 0 || known.pace > 0 {
				c.writes.Queue(setTurn, b.host, b.interval)
			}
		}
	}
	c.lease(leased, holder)
	c.withdraw(withdrawn)
}

func (s *Queue) Pause(ctx context.Context, host string, d time.Duration) error {
	return s.change(ctx, func(*pgx.Batch) {}, func(_ context.Context, c *change) error {
		c.writes.Queue(`INSERT INTO yoink.hosts AS h (host, turn) VALUES ($1, clock_timestamp() + $2::interval)
			ON CONFLICT (host) DO UPDATE SET turn = greatest(h.turn, excluded.turn)`, host, d)
		return nil
	})
}
