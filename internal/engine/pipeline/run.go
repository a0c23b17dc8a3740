package pipeline

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/yoink-browser/yoink/internal/engine/schedule"
	"github.com/yoink-browser/yoink/internal/engine/shortcut"
	"github.com/yoink-browser/yoink/internal/engine/store"
)

// mostHeld bounds the pages that have given up their slots to wait for a sample.
const mostHeld = 256

// Options are the parts of crawl.Options that a run needs.
type Options struct {
	Concurrency, Retries int
	Rate                 float64
	MaxWait              time.Duration
	// Waiting, if it is set, is kept up to date with what the run is waiting for.
	Waiting *atomic.Pointer[[]string]
	Logger  *slog.Logger
}

type run struct {
	Options
	ctx       context.Context
	stop      context.CancelCauseFunc
	queue     store.Queue
	visitor   Visitor
	scheduler *schedule.Scheduler

	// done carries what to do next from each goroutine, and busy counts those.
	done chan func()
	busy int
	// inHand has every claimed page that has not been stored.
	inHand  map[*page]bool
	claimed int

	// onTrial pages keep their slots while others of their kind are tried. ready pages wait for a slot.
	onTrial, ready []*page
	held           shortcut.Batches[*page]
	// agreed batches wait for their site's other checks to end.
	agreed []*shortcut.Batch[*page]

	health
	// signIns were sent to a sign-in form, and no page has worked since.
	signIns []*page
}

// Run works until the queue is drained. If ctx ends, the pages in hand are left queued.
func Run(ctx context.Context, queue store.Queue, visitor Visitor, opts Options) error {
	r := &run{
		Options: opts, queue: queue, visitor: visitor, scheduler: schedule.New(opts.Concurrency, opts.Rate),
		done: make(chan func()), inHand: map[*page]bool{}, held: shortcut.Batches[*page]{}, health: newHealth(),
	}
	r.ctx, r.stop = context.WithCancelCause(ctx)
	defer r.leave()
	for r.ctx.Err() == nil {
		r.endRetrials()
		r.resumeWaiting()
		supply, err := r.claim()
		if err != nil || supply.Drained && len(r.inHand) == 0 {
			return cmp.Or(context.Cause(r.ctx), err, r.gaveUpError(supply.Shelved))
		}
		nextProbe := r.sendProbes()
		if nextSample, sampled := r.takeSamples(supply.Starving); !sampled {
			r.await(supply.Recheck, nextSample, nextProbe, r.scheduler.Wake(time.Now()))
		}
	}
	return context.Cause(r.ctx)
}

// claim starts as many tasks as the scheduler admits, and returns the store's last answer.
func (r *run) claim() (supply store.Supply, err error) {
	for asked := false; err == nil; asked = true {
		var demand store.Demand
		for len(r.inHand)+len(demand.Wants) < r.Concurrency+mostHeld {
			host, interval, admitted := r.scheduler.Admit(time.Now())
			if !admitted {
				break
			}
			demand.Wants = append(demand.Wants, store.Want{Host: host, Interval: interval})
		}
		if asked && len(demand.Wants) == 0 {
			break
		}
		demand.Full = r.scheduler.Full() && len(demand.Wants) == 0
		supply, err = r.queue.Claim(r.ctx, demand)
		for i, task := range supply.Tasks {
			if task == nil {
				r.scheduler.Withdraw(time.Now(), demand.Wants[i].Host)
				continue
			}
			r.claimed++
			p := &page{job: Job{Task: task}, order: r.claimed}
			r.inHand[p] = true
			r.start(p)
		}
		for _, host := range supply.Hosts {
			r.scheduler.Offer(time.Now(), host)
		}
	}
	return supply, err
}

// await returns when something has happened, or at the first of the times that are set.
func (r *run) await(recheck time.Duration, times ...time.Time) {
	wait := cmp.Or(recheck, time.Hour)
	for _, at := range times {
		if !at.IsZero() {
			wait = min(wait, time.Until(at))
		}
	}
	select {
	case next := <-r.done:
		r.busy--
		next()
	case <-r.queue.Changed():
	case <-time.After(max(wait, time.Millisecond)):
	case <-r.ctx.Done():
	}
}

// spawn does work on another goroutine, and then on the run's own goroutine what work has returned.
func (r *run) spawn(work func() (next func())) {
	r.busy++
	go func() { r.done <- work() }()
}

// start visits a page that has a slot, or checks it if it is a sample.
func (r *run) start(p *page) {
	job := p.job
	p.started = time.Now()
	job.CrawlDelay, job.Interval = r.scheduler.Pace(p.host())
	if held := p.outcome.Hold; p.batch != nil {
		r.spawn(func() func() {
			agreed := r.visitor.Check(r.ctx, job, held)
			return func() { r.sampled(p, agreed) }
		})
		return
	}
	r.spawn(func() func() {
		outcome := r.visitor.Visit(r.ctx, job)
		return func() { r.receive(p, outcome) }
	})
}

// leave waits for the goroutines, and gives the pages in hand back.
func (r *run) leave() {
	for r.stop(nil); r.busy > 0; r.busy-- {
		(<-r.done)()
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.ctx), 2*time.Second)
	defer cancel()
	var releases sync.WaitGroup
	for p := range r.inHand {
		// If this fails, the task is claimed again all the same, only later.
		releases.Go(func() {
			if p.outcome.Unrepeatable {
				_ = r.queue.Commit(ctx, p.job.Task, p.outcome.Result)
			} else {
				_ = r.queue.Release(ctx, p.job.Task)
			}
		})
	}
	releases.Wait()
}
