package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/yoink-browser/yoink/internal/engine/store"
)

// laneSize is how many of a host's tasks are read ahead.
const laneSize = 64

// schedule is what only this process needs to know. A claim writes nothing, so after a kill, what was in hand is simply still queued.
type schedule struct {
	lanes map[string]*lane
	// inHand has the ids of claimed tasks, and as false, of those that wait for a retry.
	inHand map[int64]bool
	wake   chan struct{}
}

// A lane is one host's part of the queue.
type lane struct {
	host  string
	ahead []*store.Task
	// more is set if the table may have tasks that are not in ahead.
	more    bool
	retries []retry
	claimed int
	turn    time.Time
}

type retry struct {
	task *store.Task
	at   time.Time
}

func newSchedule() schedule {
	return schedule{lanes: map[string]*lane{}, inHand: map[int64]bool{}, wake: make(chan struct{}, 1)}
}

func (s *schedule) lane(host string) *lane {
	if s.lanes[host] == nil {
		s.lanes[host] = &lane{host: host}
	}
	return s.lanes[host]
}

func (s *schedule) noteQueued(host string, depth int) {
	l := s.lane(host)
	l.more = true
	if len(l.ahead) > 0 && depth < l.ahead[len(l.ahead)-1].Depth {
		l.ahead = nil
	}
}

func (s *schedule) putDown(task *store.Task) {
	delete(s.inHand, task.ID)
	s.lane(task.Host).claimed--
	s.signal()
}

func (s *schedule) signal() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

func (q *Queue) Claim(ctx context.Context, gate store.Gate) (*store.Task, error) {
	for ctx.Err() == nil {
		task, wait, err := q.tryClaim(gate)
		if task != nil || err != nil {
			return task, err
		}
		timer := time.NewTimer(wait)
		select {
		case <-q.wake:
		case <-gate.Changed():
		case <-timer.C:
		case <-ctx.Done():
		}
		timer.Stop()
	}
	return nil, context.Cause(ctx)
}

// tryClaim returns a task, or how long it is until time alone may bring one.
func (q *Queue) tryClaim(gate store.Gate) (task *store.Task, wait time.Duration, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	hasRoom := q.job.MaxPages == 0 || q.counts.Done+len(q.inHand) < q.job.MaxPages
	if len(q.inHand) == 0 && (!hasRoom || q.counts.Queued == 0) {
		return nil, 0, store.ErrDrained
	}
	wait = time.Hour
	if gate.Full() {
		return nil, wait, nil
	}
	now := time.Now()
	var ready []*lane
	for host, l := range q.lanes {
		at, hasWork := l.nextAt(hasRoom)
		switch {
		case !hasWork && l.claimed == 0 && !l.more && len(l.ahead) == 0 && now.After(l.turn):
			delete(q.lanes, host)
		case hasWork && at.After(now):
			wait = min(wait, at.Sub(now))
		case hasWork:
			ready = append(ready, l)
		}
	}
	// The host with the least in hand goes first, so that a slow one can't crowd the others out.
	slices.SortFunc(ready, func(a, b *lane) int { return cmp.Or(a.claimed-b.claimed, a.turn.Compare(b.turn)) })
	refused := false
	for _, l := range ready {
		interval, entered := gate.Enter(l.host)
		if refused = refused || !entered; !entered {
			continue
		}
		if task, err = q.takeFrom(l, now, hasRoom); task != nil {
			l.claimed++
			l.turn = now.Add(interval)
			q.inHand[task.ID] = true
			return task, 0, nil
		}
		gate.Leave(l.host)
		if err != nil {
			return nil, 0, err
		}
	}
	if !refused && (!hasRoom || q.counts.Queued == len(q.inHand)) {
		gate.Starving()
	}
	return nil, wait, nil
}

// nextAt returns when the lane may next have a task. A task that waits for a retry has its room already.
func (l *lane) nextAt(hasRoom bool) (at time.Time, hasWork bool) {
	switch {
	case hasRoom && (l.more || len(l.ahead) > 0):
		return l.turn, true
	case len(l.retries) == 0:
		return at, false
	case l.retries[0].at.After(l.turn):
		return l.retries[0].at, true
	}
	return l.turn, true
}

func (q *Queue) takeFrom(l *lane, now time.Time, hasRoom bool) (task *store.Task, err error) {
	if len(l.retries) > 0 && !l.retries[0].at.After(now) {
		task, l.retries = l.retries[0].task, l.retries[1:]
		return task, nil
	}
	if len(l.ahead) == 0 && l.more && hasRoom {
		if err := q.readAhead(l); err != nil {
			return nil, err
		}
	}
	if len(l.ahead) == 0 || !hasRoom {
		// The lane's next time has changed.
		q.signal()
		return nil, nil
	}
	task, l.ahead = l.ahead[0], l.ahead[1:]
	return task, nil
}

func (q *Queue) readAhead(l *lane) error {
	most, count := laneSize+l.claimed+len(l.retries), 0
	const query = "SELECT id, key, depth, attempts, request FROM entries WHERE state = 0 AND host = ? ORDER BY depth, id LIMIT ?"
	err := q.each(query, []any{l.host, most}, func(rows *sql.Rows) error {
		task := &store.Task{Entry: store.Entry{Host: l.host}}
		err := rows.Scan(&task.ID, &task.Key, &task.Depth, &task.Attempts, &task.Request)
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
	defer q.signal()
	again := *task
	again.Attempts++
	l := q.lane(task.Host)
	l.claimed--
	next := retry{&again, time.Now().Add(after)}
	i, _ := slices.BinarySearchFunc(l.retries, next, func(a, b retry) int { return a.at.Compare(b.at) })
	l.retries = slices.Insert(l.retries, i, next)
	return q.transact(func() error {
		_, err := q.exec("UPDATE entries SET attempts = ? WHERE id = ?", again.Attempts, task.ID)
		return err
	})
}

func (q *Queue) Release(_ context.Context, task *store.Task) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.inHand[task.ID] {
		return store.ErrStale
	}
	q.noteQueued(task.Host, -1)
	q.putDown(task)
	return nil
}

func (q *Queue) Pause(_ context.Context, host string, d time.Duration) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if l, until := q.lane(host), time.Now().Add(d); until.After(l.turn) {
		l.turn = until
	}
	return nil
}
