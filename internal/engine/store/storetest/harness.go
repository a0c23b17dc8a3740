// Package storetest is the one suite that every store.Queue must pass.
package storetest

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yoink-browser/yoink/internal/engine/store"
)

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
	T testing.TB
	// Interval goes with each Want, and Refused is a host that is never wanted.
	Interval time.Duration
	Refused  string
	// Starved is set once the queue has said that it is starving.
	Starved bool

	hosts   []string
	claimed []*store.Task
	// Width is how many tasks are wanted at once. The default is one.
	Width int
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
	task, drained := d.await(time.Minute)
	d.Equal("a task came, or the end", task != nil || drained, true)
	return task
}

func (d *Driver) await(longest time.Duration) (task *store.Task, drained bool) {
	d.T.Helper()
	for deadline := time.Now().Add(longest); len(d.claimed) == 0; {
		var demand store.Demand
		wantable := func(host string) bool { return host != d.Refused }
		if i := slices.IndexFunc(d.hosts, wantable); i >= 0 {
			demand.Wants = slices.Repeat([]store.Want{{Host: d.hosts[i], Interval: d.Interval}}, max(1, d.Width))
		}
		supply, err := d.Claim(d.T.Context(), demand)
		d.Must(err)
		for i, task := range supply.Tasks {
			if task != nil {
				d.claimed = append(d.claimed, task)
			} else {
				d.hosts = slices.DeleteFunc(d.hosts, func(host string) bool { return host == demand.Wants[i].Host })
			}
		}
		d.hosts = slices.Compact(slices.Sorted(slices.Values(append(d.hosts, supply.Hosts...))))
		if d.Starved = d.Starved || supply.Starving; supply.Drained || len(d.claimed) == 0 && time.Now().After(deadline) {
			return nil, supply.Drained
		}
		if len(d.claimed) == 0 && !slices.ContainsFunc(d.hosts, wantable) {
			select {
			case <-d.Changed():
			case <-time.After(cmp.Or(supply.Recheck, time.Until(deadline))):
			}
		}
	}
	task, d.claimed = d.claimed[0], d.claimed[1:]
	return task, false
}

// Nothing checks that no task comes for a while, and that the crawl has not ended.
func (d *Driver) Nothing(wait time.Duration) {
	d.T.Helper()
	if task, drained := d.await(wait); task != nil || drained {
		d.T.Fatalf("Claim gave %v, drained: %v, and should have had nothing yet", task, drained)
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
