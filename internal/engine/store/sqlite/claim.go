package sqlite

import (
	"context"
	"database/sql"
	"maps"
	"slices"
	"time"

	"github.com/yoink-browser/yoink/internal/engine/store"
)

// A host has up to mostAheadPerHost tasks read ahead, and all hosts together about mostAhead.
const mostAheadPerHost, mostAhead = 64, 4096

// claims is what only this process needs to know. A claim writes nothing, so after a kill, what was in hand is simply still queued.
type claims struct {
	lanes map[string]*lane
	// inHand has the ids of claimed tasks, and as false, of those that wait for a retry.
	inHand map[int64]bool
	// news has the hosts to name in the next Supply, and noRoom those to name once MaxPages allows more.
	news, noRoom map[string]bool
	shelved      map[string]bool
	changed      store.Signal
}

// A lane is one host's part of the queue.
type lane struct {
	ahead []*store.Task
	// more is set if the table may have tasks that are not in ahead.
	more bool
	// retries are due, and have their room under MaxPages already.
	retries []*store.Task
	inHand  int
}

func newClaims() claims {
	return claims{lanes: map[string]*lane{}, inHand: map[int64]bool{}, news: map[string]bool{}, noRoom: map[string]bool{}, shelved: map[string]bool{}, changed: make(store.Signal, 1)}
}

// A place is where an entry stands in its host's order.
type place struct{ rank, depth int }

// first comes before every entry.
var first = place{depth: -1}

func (p place) isBefore(task *store.Task) bool {
	return p.rank < task.Rank || p.rank == task.Rank && p.depth < task.Depth
}

func (c *claims) noteQueued(host string, at place) {
	l := c.lanes[host]
	if l == nil {
		l = &lane{}
		c.lanes[host] = l
	}
	l.more, c.news[host] = true, true
	if len(l.ahead) > 0 && at.isBefore(l.ahead[len(l.ahead)-1]) {
		l.ahead = nil
	}
}

func (c *claims) putDown(task *store.Task) {
	delete(c.inHand, task.ID)
	l := c.lanes[task.Host]
	if l.inHand--; l.inHand == 0 && !l.more && len(l.ahead) == 0 {
		delete(c.lanes, task.Host)
	}
	c.changed.Send()
}

func (q *Queue) Changed() <-chan struct{} { return q.changed }

func (q *Queue) hasRoom() bool {
	return q.job.MaxPages == 0 || q.counts.Done+len(q.inHand) < q.job.MaxPages
}

func (q *Queue) Claim(_ context.Context, demand store.Demand) (supply store.Supply, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, want := range demand.Wants {
		task, err := q.take(want.Host)
		if err != nil {
			return supply, err
		}
		supply.Tasks = append(supply.Tasks, task)
	}
	if q.hasRoom() && len(q.noRoom) > 0 {
		maps.Copy(q.news, q.noRoom)
		q.noRoom = map[string]bool{}
	}
	if len(q.news) > 0 {
		supply.Hosts, q.news = slices.Collect(maps.Keys(q.news)), map[string]bool{}
	}
	supply.Starving = !q.hasRoom() || q.counts.Queued == len(q.inHand) || len(q.shelved) > 0 && q.onlyShelvedWait()
	if supply.Drained = supply.Starving && len(q.inHand) == 0; supply.Drained {
		supply.Shelved = slices.Sorted(maps.Keys(q.shelved))
	}
	return supply, nil
}

func (c *claims) onlyShelvedWait() bool {
	for host, l := range c.lanes {
		if !c.shelved[host] && (l.more || len(l.ahead) > 0) {
			return false
		}
	}
	return true
}

func (q *Queue) Shelve(_ context.Context, host string) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.shelved[host], q.news[host] = true, true
	q.changed.Send()
	return nil
}

func (q *Queue) take(host string) (task *store.Task, err error) {
	l := q.lanes[host]
	switch {
	case l == nil:
		return nil, nil
	case q.shelved[host]:
		for _, task := range l.retries {
			q.putDown(task)
		}
		l.retries = nil
		return nil, nil
	case len(l.retries) > 0:
		task, l.retries = l.retries[0], l.retries[1:]
	case !q.hasRoom():
		q.noRoom[host] = true
		return nil, nil
	default:
		if err := q.readAhead(host, l); err != nil || len(l.ahead) == 0 {
			return nil, err
		}
		task, l.ahead = l.ahead[0], l.ahead[1:]
		l.inHand++
	}
	q.inHand[task.ID] = true
	return task, nil
}

func (q *Queue) readAhead(host string, l *lane) error {
	if len(l.ahead) > 0 || !l.more {
		return nil
	}
	most, count := l.inHand+min(mostAheadPerHost, 2+mostAhead/len(q.lanes)), 0
	// SQLite plans a query anew for each value of a bare parameter in LIMIT.
	const query = "SELECT id, key, rank, depth, attempts, request FROM entries WHERE state = 0 AND host = ? ORDER BY rank, depth, id LIMIT ? + 0"
	err := q.each(query, []any{host, most}, func(rows *sql.Rows) error {
		task := &store.Task{Entry: store.Entry{Host: host}}
		err := rows.Scan(&task.ID, &task.Key, &task.Rank, &task.Depth, &task.Attempts, &task.Request)
		count++
		if _, taken := q.inHand[task.ID]; !taken {
			l.ahead = append(l.ahead, task)
		}
		return err
	})
	l.more = count == most
	return err
}

func (q *Queue) Retry(_ context.Context, task *store.Task, after time.Duration) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.inHand[task.ID] {
		return store.ErrStale
	}
	q.inHand[task.ID] = false
	again, l := *task, q.lanes[task.Host]
	again.Attempts++
	time.AfterFunc(after, func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		l.retries, q.news[task.Host] = append(l.retries, &again), true
		q.changed.Send()
	})
	return q.transact(func() error {
		_, err := q.exec("UPDATE entries SET attempts = ? WHERE id = ?", again.Attempts, task.ID)
		return err
	})
}

func (q *Queue) Amend(_ context.Context, task *store.Task, request []byte) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.inHand[task.ID] {
		return store.ErrStale
	}
	return q.transact(func() error {
		_, err := q.exec("UPDATE entries SET request = ? WHERE id = ?", request, task.ID)
		return err
	})
}

func (q *Queue) Release(_ context.Context, task *store.Task) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.inHand[task.ID] {
		return store.ErrStale
	}
	q.noteQueued(task.Host, first)
	q.putDown(task)
	return nil
}

// Pause does nothing, since a file has only one process.
func (q *Queue) Pause(context.Context, string, time.Duration) error { return nil }
