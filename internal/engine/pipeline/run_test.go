package pipeline

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/engine/store"
	"github.com/yoink-browser/yoink/internal/engine/store/sqlite"
	"github.com/yoink-browser/yoink/internal/engine/store/storetest"
)

// A trial is a run on a fake clock, over pages whose keys are HOST/NAME. Each takes a second.
type trial struct {
	*storetest.Driver
	began time.Time
	mu    sync.Mutex
	// starts has the times at which each page was stepped. Probes are under the key "probe".
	starts       map[string][]time.Duration
	active, most int
}

func onFakeClock(t *testing.T, keys string, test func(*trial)) {
	synctest.Test(t, func(t *testing.T) {
		queue, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "queue.db"))
		r := &trial{Driver: storetest.Drive(t, queue, err), began: time.Now(), starts: map[string][]time.Duration{}}
		r.Start(-1, 0, strings.Fields(keys)...)
		test(r)
	})
}

// run asks fault how each step ends.
func (r *trial) run(ctx context.Context, opts Options, fault func(key string, at time.Duration) *Fault) error {
	opts.Concurrency, opts.MaxWait = cmp.Or(opts.Concurrency, 1), cmp.Or(opts.MaxWait, time.Hour)
	opts.Logger = slog.New(slog.DiscardHandler)
	return Run(ctx, r.Queue, fakeVisitor(func(task *store.Task) Outcome {
		key, at := task.Key, time.Since(r.began)
		r.mu.Lock()
		r.starts[key] = append(r.starts[key], at)
		r.active++
		r.most = max(r.most, r.active)
		r.mu.Unlock()
		time.Sleep(time.Second)
		r.mu.Lock()
		defer r.mu.Unlock()
		r.active--
		return Outcome{Result: storetest.Page(task), Fault: fault(key, at), Witness: pageload.Witness{URL: key}}
	}), opts)
}

type fakeVisitor func(*store.Task) Outcome

func (f fakeVisitor) Visit(_ context.Context, job Job) Outcome { return f(job.Task) }

func (f fakeVisitor) Check(context.Context, Job, *pageload.Hold) bool { return true }

func (f fakeVisitor) Probe(context.Context, Probe) Outcome {
	return f(&store.Task{Entry: store.Entry{Key: "probe"}})
}

func never(string, time.Duration) *Fault { return nil }

func outage(header http.Header) *Fault {
	return &Fault{Err: fetch.NewStatusError(http.StatusServiceUnavailable, header), Retriable: true, Suspect: ServerDown}
}

func TestConcurrencyIsReachedAndNeverPassed(t *testing.T) {
	onFakeClock(t, "a/1 a/2 a/3 b/1 b/2 b/3 c/1 c/2 c/3", func(r *trial) {
		r.Must(r.run(r.T.Context(), Options{Concurrency: 3}, never))
		r.Equal("most at once", r.most, 3)
		r.Equal("records", r.Totals().Done, 9)
	})
}

func TestTheRateHoldsForEachHostAlone(t *testing.T) {
	onFakeClock(t, "a/1 a/2 a/3 b/1", func(r *trial) {
		r.Must(r.run(r.T.Context(), Options{Concurrency: 4, Rate: 0.1}, never))
		got := slices.Concat(r.starts["b/1"], r.starts["a/1"], r.starts["a/2"], r.starts["a/3"])
		r.Equal("starts", got, []time.Duration{0, 0, 10 * time.Second, 20 * time.Second})
	})
}

func TestRetriesBackOffAndThenTheRecordIsKept(t *testing.T) {
	onFakeClock(t, "a/flaky b/broken", func(r *trial) {
		r.Must(r.run(r.T.Context(), Options{Concurrency: 2, Retries: 3}, func(key string, _ time.Duration) *Fault {
			return &Fault{Err: errors.New("fault"), Retriable: key == "a/flaky"}
		}))
		r.Equal("attempts", []int{len(r.starts["a/flaky"]), len(r.starts["b/broken"])}, []int{4, 1})
		for i, least := range []time.Duration{500 * time.Millisecond, time.Second, 2 * time.Second} {
			wait := r.starts["a/flaky"][i+1] - r.starts["a/flaky"][i] - time.Second
			r.Equal("the wait doubles", least <= wait && wait < 2*least, true)
		}
		r.Equal("records", r.Totals().Done, 2)
	})
}

func TestAnOutageSpendsNoRetryAndIsOnlyProbed(t *testing.T) {
	onFakeClock(t, "a/1 a/2 a/3 a/4", func(r *trial) {
		r.Must(r.run(r.T.Context(), Options{}, func(_ string, at time.Duration) *Fault {
			if at > 0 && at < 10*time.Minute {
				return outage(nil)
			}
			return nil
		}))
		r.Equal("attempts", []int{len(r.starts["a/2"]), len(r.starts["a/3"])}, []int{2, 1})
		back := min(r.starts["a/2"][1], r.starts["a/3"][0])
		r.Equal("went on soon after the outage", back > 10*time.Minute && back < 11*time.Minute, true)
		r.Equal("few probes", len(r.starts["probe"]) < 40, true)
	})
}

func TestRetryAfterIsWaitedOutWhileOtherHostsGoOn(t *testing.T) {
	onFakeClock(t, "a/1 a/2 b/1 b/2 b/3", func(r *trial) {
		r.Must(r.run(r.T.Context(), Options{Retries: 1}, func(key string, at time.Duration) *Fault {
			if key == "a/1" && at < time.Minute {
				return outage(http.Header{"Retry-After": {"120"}})
			}
			return nil
		}))
		r.Equal("the host rested", min(r.starts["a/1"][1], r.starts["a/2"][0]) >= 2*time.Minute, true)
		r.Equal("the other host did not", r.starts["b/3"][0] < 10*time.Second, true)
	})
}

func TestAHostThatStaysDownKeepsItsPagesQueued(t *testing.T) {
	onFakeClock(t, "a/1 a/2 a/3 b/1", func(r *trial) {
		err := r.run(r.T.Context(), Options{MaxWait: 5 * time.Minute}, func(key string, _ time.Duration) *Fault {
			if key == "a/1" || key == "b/1" {
				return nil
			}
			return outage(nil)
		})
		r.Equal("gave up", errors.Is(err, ErrGaveUp), true)
		r.Equal("the wait", time.Since(r.began).Round(time.Minute), 5*time.Minute)
		r.Equal("done and queued", []int{r.Totals().Done, r.Totals().Queued}, []int{2, 2})
	})
}

func TestAStoppedRunGivesBackThePagesInHand(t *testing.T) {
	onFakeClock(t, "a/1 a/2 a/3", func(r *trial) {
		ctx, cancel := context.WithTimeout(r.T.Context(), 1500*time.Millisecond)
		defer cancel()
		r.Equal("error", r.run(ctx, Options{}, never), context.DeadlineExceeded)
		r.Equal("done and queued", []int{r.Totals().Done, r.Totals().Queued}, []int{1, 2})
		r.Equal("attempts spent", r.Next().Attempts, 0)
	})
}

func TestALostLoginStopsTheRunAndStoresNoGuestsPage(t *testing.T) {
	onFakeClock(t, "a/1 a/2 a/3", func(r *trial) {
		err := r.run(r.T.Context(), Options{}, func(_ string, at time.Duration) *Fault {
			if at == 0 {
				return nil
			}
			return &Fault{Err: errors.New("sign in"), Suspect: LoginLost, Redirected: true}
		})
		r.Equal("lost", errors.Is(err, ErrLoginLost), true)
		r.Equal("done and queued", []int{r.Totals().Done, r.Totals().Queued}, []int{1, 2})
	})
}
