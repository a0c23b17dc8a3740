package postgres

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/yoink-browser/yoink/internal/engine/store"
)

// groupSize bounds the endings in one transaction.
const groupSize = 64

// An ending is a call of Commit, Retry or Release that waits for its transaction.
type ending struct {
	task *store.Task
	// result is set for a Commit, and retryAfter for a Retry.
	result     *store.Result
	retryAfter *time.Duration
	// digests are the task's own and those of what it found.
	digests []digest
	err     error
	done    chan struct{}
}

// errRefused undoes a group in which one Finish has failed.
var errRefused = errors.New("a result was refused")

func (s *Queue) Commit(ctx context.Context, task *store.Task, result store.Result) error {
	return s.submit(ctx, &ending{task: task, result: &result, digests: append(digestsOf(result.Found), digestOf(task.Key))})
}

func (s *Queue) Retry(ctx context.Context, task *store.Task, after time.Duration) error {
	return s.submit(ctx, &ending{task: task, retryAfter: &after})
}

func (s *Queue) Release(ctx context.Context, task *store.Task) error {
	return s.submit(ctx, &ending{task: task})
}

func (s *Queue) Amend(ctx context.Context, task *store.Task, request []byte) error {
	var isHeld bool
	err := s.change(ctx, func(reads *pgx.Batch) {
		reads.Queue("SELECT EXISTS (SELECT FROM yoink.offers WHERE token = $1 AND holder = $2)", task.ID, s.name).
			QueryRow(func(row pgx.Row) error { return row.Scan(&isHeld) })
	}, func(_ context.Context, c *change) error {
		if isHeld {
			c.writes.Queue("UPDATE yoink.entries SET request = $2 WHERE digest = $1", digestOf(task.Key), request)
		}
		return nil
	})
	if err == nil && !isHeld {
		return store.ErrStale
	}
	return err
}

func (s *Queue) submit(ctx context.Context, e *ending) error {
	s.mu.Lock()
	held := s.inHand[e.task.ID]
	s.mu.Unlock()
	if !held {
		return store.ErrStale
	}
	// Whatever happens, the heartbeat lets go of it, so a task that could not be ended comes back with its lease.
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.inHand, e.task.ID)
	}()
	e.done = make(chan struct{})
	for endings := s.endings; ; {
		select {
		case endings <- e:
			endings = nil
		case <-e.done:
			return e.err
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-s.life.Done():
			return errClosed
		}
	}
}

// commitGroups stores together all the endings that came while it stored the last ones.
func (s *Queue) commitGroups() {
	for {
		var group []*ending
		select {
		case e := <-s.endings:
			group = append(group, e)
		case <-s.life.Done():
			return
		}
		for more := true; more && len(group) < groupSize; {
			select {
			case e := <-s.endings:
				group = append(group, e)
			default:
				more = false
			}
		}
		err := errRefused
		for errors.Is(err, errRefused) {
			err = s.commitGroup(group)
		}
		for _, e := range group {
			if err != nil {
				e.err = err
			}
			close(e.done)
		}
		s.changed.Send()
	}
}

func (s *Queue) commitGroup(group []*ending) error {
	var tokens []int64
	var digests []digest
	for _, e := range group {
		tokens, digests = append(tokens, e.task.ID), append(digests, e.digests...)
	}
	var current []int64
	var book *ledger
	return s.change(s.life, func(reads *pgx.Batch) {
		reads.Queue("SELECT ARRAY(SELECT token FROM yoink.offers WHERE token = ANY($1) AND holder = $2)", tokens, s.name).
			QueryRow(func(row pgx.Row) error { return row.Scan(&current) })
		book = readLedger(reads, digests)
		book.recall(reads, group)
	}, func(ctx context.Context, c *change) error {
		var released, committed []int64
		for _, e := range group {
			i := slices.Index(current, e.task.ID)
			if i < 0 {
				// If this very task has committed the entry, only the answer was lost.
				if own := book.byDigest[digestOf(e.task.Key)]; e.err == nil && (own == nil || own.job != e.task.ID) {
					e.err = store.ErrStale
				}
				continue
			}
			current = slices.Delete(current, i, i+1)
			c.inHand--
			switch {
			case e.retryAfter != nil:
				c.postpone(e.task.ID, *e.retryAfter)
			// A task that has been found with a better rank meanwhile is not skipped.
			case e.result == nil || e.err != nil || e.result.Skipped && book.byDigest[digestOf(e.task.Key)].rank < e.task.Rank:
				released = append(released, e.task.ID)
				c.touch(e.task.Host, 0)
			default:
				if err := book.commit(ctx, c, e); err != nil {
					return err
				}
				committed = append(committed, e.task.ID)
			}
		}
		book.write(c)
		c.withdraw(released)
		c.complete(committed)
		return nil
	})
}

// commit enters a task's findings and its record.
func (l *ledger) commit(ctx context.Context, c *change, e *ending) error {
	own := l.byDigest[digestOf(e.task.Key)]
	if err := l.review(e.result); err != nil {
		e.err = err
		return errRefused
	}
	var fates [][]store.Fate
	var children []int64
	for _, batch := range e.result.Found {
		depth := own.depth + 1
		if batch.Aside {
			depth = own.depth
		}
		batchFates, ids, err := l.addBatch(ctx, c, batch, depth)
		if err != nil {
			return err
		}
		if fates = append(fates, batchFates); !batch.Aside {
			children = append(children, ids...)
		}
	}
	final, err := e.result.Finish(own.depth, fates)
	if err != nil {
		e.err = err
		return errRefused
	}
	c.queued--
	if e.result.Skipped {
		own.state, own.moved = skipped, true
	} else {
		slices.Sort(children)
		own.children, own.state, own.job = slices.Compact(children), done, e.task.ID
		l.finished = append(l.finished, finishedRow{own.id, own.job, own.children})
	}
	for reason, count := range final.Dropped {
		l.dropped[reason] += count
	}
	if final.Record != nil {
		if c.done++; final.Failed {
			c.failed++
		}
		l.records = append(l.records, final.Record)
	}
	return nil
}
