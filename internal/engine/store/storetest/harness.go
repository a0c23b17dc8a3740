// Package storetest is the one suite that every store.Queue must pass.
//
//	harness.go  a gate, and a queue whose errors fail the test
//	suite.go    the rules, one case each
//	depth.go    random graphs against a breadth-first search
package storetest

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/yoink-browser/yoink/internal/engine/store"
)

// A Gate admits every host but one.
type Gate struct {
	Interval time.Duration
	Refused  string
	Starved  atomic.Bool
}

func (g *Gate) Changed() <-chan struct{}                { return nil }
func (g *Gate) Full() bool                              { return false }
func (g *Gate) Enter(host string) (time.Duration, bool) { return g.Interval, host != g.Refused }
func (g *Gate) Leave(string)                            {}
func (g *Gate) Starving()                               { g.Starved.Store(true) }

// Entries makes an entry of each key. Its host is what comes before a slash, or else "host".
func Entries(keys ...string) []store.Entry {
	entries := make([]store.Entry, len(keys))
	for i, key := range keys {
		host, _, found := strings.Cut(key, "/")
		if !found {
			host = "host"
		}
		entries[i] = store.Entry{Key: key, Host: host, Request: []byte(key)}
	}
	return entries
}

// Page returns a result whose record is the task's key.
func Page(task *store.Task, found ...store.Batch) store.Result {
	return store.Result{Found: found, Finish: func(int, [][]store.Fate) (store.Final, error) {
		return store.Final{Record: []byte(task.Key)}, nil
	}}
}

// Links returns a batch without a limit.
func Links(keys ...string) store.Batch { return store.Batch{Entries: Entries(keys...)} }

// A Driver works a queue, and fails the test at any error.
type Driver struct {
	store.Queue
	T    testing.TB
	Gate Gate
}

// Drive closes the queue when the test ends.
func Drive(t testing.TB, q store.Queue, err error) *Driver {
	t.Helper()
	d := &Driver{Queue: q, T: t}
	d.Must(err)
	t.Cleanup(func() { d.Must(q.Close()) })
	return d
}

// Must fails the test at an error.
func (d *Driver) Must(err error) {
	d.T.Helper()
	if err != nil {
		d.T.Fatal(err)
	}
}

// Equal fails the test unless got is want.
func (d *Driver) Equal(what string, got, want any) {
	d.T.Helper()
	if !reflect.DeepEqual(got, want) {
		d.T.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

// Start begins or resumes a crawl.
func (d *Driver) Start(maxDepth, maxPages int, keys ...string) {
	d.T.Helper()
	_, err := d.Job(d.T.Context())
	d.Must(err)
	d.Must(d.Begin(d.T.Context(), store.Job{MaxDepth: maxDepth, MaxPages: maxPages, Settings: []byte(`{"a":1}`)}, Entries(keys...)))
}

// Next returns a task, or nil when the queue is drained.
func (d *Driver) Next() *store.Task {
	d.T.Helper()
	ctx, cancel := context.WithTimeout(d.T.Context(), time.Minute)
	defer cancel()
	task, err := d.Claim(ctx, &d.Gate)
	if !errors.Is(err, store.ErrDrained) {
		d.Must(err)
	}
	return task
}

// Nothing checks that no task comes for a while, and that the crawl has not ended.
func (d *Driver) Nothing(wait time.Duration) {
	d.T.Helper()
	ctx, cancel := context.WithTimeout(d.T.Context(), wait)
	defer cancel()
	if task, err := d.Claim(ctx, &d.Gate); !errors.Is(err, context.DeadlineExceeded) {
		d.T.Fatalf("Claim gave %v, %v, and should have waited", task, err)
	}
}

// Finish commits a task as a page, and returns the fates of what it found.
func (d *Driver) Finish(task *store.Task, found ...store.Batch) (fates [][]store.Fate) {
	d.T.Helper()
	d.Must(d.Commit(d.T.Context(), task, store.Result{Found: found, Finish: func(_ int, f [][]store.Fate) (store.Final, error) {
		fates = f
		return store.Final{Record: []byte(task.Key)}, nil
	}}))
	return fates
}

// Drain finishes every task that is left, and returns all records.
func (d *Driver) Drain() (records []string) {
	d.T.Helper()
	for task := d.Next(); task != nil; task = d.Next() {
		d.Finish(task)
	}
	for stored, err := range d.Records(d.T.Context(), 0) {
		d.Must(err)
		records = append(records, string(stored.Record))
	}
	return records
}

// Totals returns the counts.
func (d *Driver) Totals() store.Counts {
	d.T.Helper()
	counts, err := d.Counts(d.T.Context())
	d.Must(err)
	return counts
}
