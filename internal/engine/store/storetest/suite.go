package storetest

import (
	"crypto/rand"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/yoink-browser/yoink/internal/engine/store"
)

// An Opener opens one and the same checkpoint each time.
type Opener func() *Driver

const moment = 150 * time.Millisecond

// Run checks a kind of queue. create makes a new checkpoint. One that is shared between processes must also keep their pace.
func Run(t *testing.T, shared bool, create func(*testing.T) Opener) {
	cases := map[string]func(Opener){
		"empty": empty, "fates": fates, "odd bytes": oddBytes, "max pages and resume": maxPages, "retry and release": retryAndRelease,
		"failed finish": failedFinish, "counts": counts, "busy host": busyHost, "starving": starving,
		"shelve": shelve, "requeue": requeue, "ranks": ranks, "skips": skips, "notes": notes, "amend": amend,
	}
	if shared {
		cases["pause"], cases["interval"] = pause, interval
	}
	for seed := range uint64(4) {
		cases[fmt.Sprint("shortest ways ", seed)] = func(open Opener) { shortestWays(open(), seed) }
	}
	for name, check := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			check(create(t))
		})
	}
}

func empty(open Opener) {
	d := open()
	job, err := d.Job(d.T.Context())
	d.Must(err)
	d.Equal("job", job, (*store.Job)(nil))
	d.Equal("done", d.Totals().Done, 0)
	found, err := d.Has(d.T.Context(), "a")
	d.Must(err)
	d.Equal("has", found, false)
	for stored, err := range d.Records(d.T.Context(), 0) {
		d.T.Fatal(stored, err)
	}
}

func fates(open Opener) {
	d := open()
	d.Start(1, 0, "a", "a")
	got := d.Finish(d.Next(), store.Batch{Entries: Entries("a", "b", "b", "over"), Limit: 1}, Links("b"))
	d.Equal("fates", got, [][]store.Fate{{store.Duplicate, store.Added, store.Duplicate, store.OverLimit}, {store.Duplicate}})
	got = d.Finish(d.Next(), Links("deep", "deep", "late", "a"), store.Batch{Entries: Entries("aside", "late"), Aside: true})
	d.Equal("fates at the limit", got, [][]store.Fate{{store.TooDeep, store.TooDeep, store.TooDeep, store.Duplicate}, {store.Added, store.Added}})
	for key, want := range map[string]bool{"a": true, "deep": true, "over": false} {
		found, err := d.Has(d.T.Context(), key)
		d.Must(err)
		d.Equal("has "+key, found, want)
	}
	d.Equal("pages", len(d.Drain()), 4)
}

func oddBytes(open Opener) {
	d := open()
	key := "\x00 \\u0000 \xff"
	for len(key) < 10_000 {
		key += rand.Text() // it must not compress
	}
	d.Start(-1, 0, key)
	task := d.Next()
	d.Equal("entry", task.Entry, Entries(key)[0])
	d.Finish(task, Links(key, key+"2"))
	d.Equal("records", d.Drain(), []string{key, key + "2"})
}

func maxPages(open Opener) {
	d := open()
	d.Start(-1, 2, "a", "b", "c", "d", "e", "f")
	first, second := d.Next(), d.Next()
	d.Nothing(moment)
	d.Must(d.Commit(d.T.Context(), first, store.Result{Finish: func(int, [][]store.Fate) (store.Final, error) { return store.Final{}, nil }}))
	d.Finish(second)
	d.Equal("pages", len(d.Drain()), 2)
	d.Equal("queued", d.Totals().Queued, 3)
	d.Must(d.Close())

	d = open()
	d.Start(-1, 4, "a")
	d.Next() // left in hand
	d.Must(d.Close())

	d = open()
	job, err := d.Job(d.T.Context())
	d.Must(err)
	d.Equal("job", *job, store.Job{MaxDepth: -1, MaxPages: 4, Settings: []byte(`{"a":1}`)})
	d.Start(-1, 0, "a")
	d.Equal("pages after the resume", len(d.Drain()), 5)
}

func retryAndRelease(open Opener) {
	d := open()
	ctx := d.T.Context()
	d.Start(-1, 0, "a")
	task, before := d.Next(), time.Now()
	d.Must(d.Retry(ctx, task, moment))
	d.Equal("commit after a retry", d.Commit(ctx, task, Page(task)), store.ErrStale)
	task = d.Next()
	d.Equal("waited", time.Since(before) >= moment, true)
	d.Must(d.Release(ctx, task))
	d.Equal("commit after a release", d.Commit(ctx, task, Page(task)), store.ErrStale)
	task = d.Next()
	d.Equal("attempts", task.Attempts, 1)
	d.Finish(task)
	d.Equal("second commit", d.Commit(ctx, task, Page(task)), store.ErrStale)
	d.Equal("late retry", d.Retry(ctx, task, 0), store.ErrStale)
	d.Equal("late release", d.Release(ctx, task), store.ErrStale)
	d.Equal("records", d.Drain(), []string{"a"})
}

func amend(open Opener) {
	d := open()
	ctx := d.T.Context()
	d.Start(-1, 0, "a")
	task := d.Next()
	d.Must(d.Amend(ctx, task, []byte(`"amended"`)))
	d.Must(d.Release(ctx, task))
	d.Equal("late amendment", d.Amend(ctx, task, []byte(`"late"`)), store.ErrStale)
	d.Equal("request", string(d.Next().Request), `"amended"`)
}

func failedFinish(open Opener) {
	d := open()
	d.Start(-1, 0, "a")
	refusal := errors.New("refused")
	err := d.Commit(d.T.Context(), d.Next(), store.Result{Found: []store.Batch{Links("b")}, Finish: func(int, [][]store.Fate) (store.Final, error) {
		return store.Final{}, refusal
	}})
	d.Equal("the error is Finish's", errors.Is(err, refusal), true)
	d.Equal("records", d.Drain(), []string{"a"})
}

func counts(open Opener) {
	d := open()
	d.Start(-1, 0, "a", "b", "c")
	for _, failed := range []bool{true, false} {
		d.Must(d.Commit(d.T.Context(), d.Next(), store.Result{Finish: func(int, [][]store.Fate) (store.Final, error) {
			return store.Final{Record: []byte("{}"), Failed: failed, Dropped: map[string]int{"robots": 2}}, nil
		}}))
	}
	d.Equal("counts", d.Totals(), store.Counts{Done: 2, Failed: 1, Queued: 1, Dropped: map[string]int{"robots": 4}})
}

// crowd returns many keys of the host "slow", and then one of another.
func crowd() (keys []string) {
	for i := range 300 {
		keys = append(keys, fmt.Sprint("slow/", i))
	}
	return append(keys, "quick/1")
}

func pause(open Opener) {
	d := open()
	d.Start(-1, 0, crowd()...)
	d.Must(d.Pause(d.T.Context(), "slow", time.Hour))
	d.Must(d.Pause(d.T.Context(), "slow", time.Millisecond))
	before := time.Now()
	d.Must(d.Pause(d.T.Context(), "quick", moment))
	d.Equal("task", d.Next().Key, "quick/1")
	d.Equal("waited", time.Since(before) >= moment, true)
	d.Nothing(moment)
}

func busyHost(open Opener) {
	d := open()
	d.Refused = "slow"
	d.Start(-1, 0, crowd()...)
	d.Equal("task", d.Next().Key, "quick/1")
	d.Nothing(moment)
	d.Refused = ""
	d.Equal("host", d.Next().Host, "slow")
}

func interval(open Opener) {
	d := open()
	d.Interval = moment / 2
	d.Start(-1, 0, "a", "b", "c", "d", "e")
	before := time.Now()
	d.Equal("pages", len(d.Drain()), 5)
	d.Equal("paced", time.Since(before) >= 4*d.Interval, true)
}

func starving(open Opener) {
	d := open()
	d.Start(-1, 1, "a", "b")
	d.Next()
	for d.Starved = false; !d.Starved; {
		d.Nothing(moment)
	}
}

func shelve(open Opener) {
	d := open()
	d.Refused = "quick"
	d.Start(-1, 0, crowd()...)
	d.Must(d.Retry(d.T.Context(), d.Next(), moment))
	d.Must(d.Shelve(d.T.Context(), "slow"))
	d.Refused = ""
	d.Equal("records", d.Drain(), []string{"quick/1"})
	supply, err := d.Claim(d.T.Context(), store.Demand{})
	d.Must(err)
	d.Equal("shelved", supply.Shelved, []string{"slow"})
	d.Equal("queued", d.Totals().Queued, 300)
	d.Must(d.Close())

	d = open()
	d.Start(-1, 3)
	d.Equal("pages after the resume", len(d.Drain()), 3)
}

func requeue(open Opener) {
	d := open()
	d.Start(-1, 0, "a")
	d.Finish(d.Next(), Links("b"))
	d.Equal("records", d.Drain(), []string{"a", "b"})
	d.Must(d.Requeue(d.T.Context(), []store.Redo{{Entry: Entries("a")[0], Position: 1}}))
	d.Equal("counts", d.Totals(), store.Counts{Done: 1, Queued: 1, Dropped: map[string]int{}})
	task := d.Next()
	d.Equal("entry", task.Entry, Entries("a")[0])
	d.Finish(task, Links("b", "c"))
	d.Equal("records after the redo", d.Drain(), []string{"b", "a", "c"})
}
