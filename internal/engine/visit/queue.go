package visit

import (
	"cmp"
	"context"
	"errors"

	"github.com/yoink-browser/yoink/internal/engine/store"
)

// A hookedQueue is a queue whose claims ask the features' Skip and Drained.
type hookedQueue struct {
	store.Queue
	visitor *Visitor
	drained bool
}

// HookedQueue returns the queue for a run.
func (r *Visitor) HookedQueue() store.Queue { return &hookedQueue{Queue: r.Queue, visitor: r} }

func (q *hookedQueue) Claim(ctx context.Context, demand store.Demand) (store.Supply, error) {
	supply, err := q.claimWanted(ctx, demand)
	if err != nil || !supply.Drained || q.drained {
		return supply, err
	}
	q.drained = true
	if isFull, err := q.isFull(ctx); isFull || err != nil {
		return supply, err
	}
	for _, feature := range q.visitor.Features {
		if feature.Drained == nil {
			continue
		}
		if err := feature.Drained(ctx, q.visitor); err != nil {
			return supply, err
		}
	}
	next, err := q.claimWanted(ctx, demand)
	next.Hosts = append(next.Hosts, supply.Hosts...)
	return next, err
}

// isFull reports whether the crawl has all the pages that it may have. Its queue has then not run dry.
func (q *hookedQueue) isFull(ctx context.Context) (bool, error) {
	job, err := q.Job(ctx)
	if err != nil || job == nil || job.MaxPages == 0 {
		return false, err
	}
	counts, err := q.Counts(ctx)
	return counts.Done >= job.MaxPages, err
}

// claimWanted claims another task in place of each that is skipped, so that one costs its host no turn.
func (q *hookedQueue) claimWanted(ctx context.Context, demand store.Demand) (store.Supply, error) {
	supply, err := q.Queue.Claim(ctx, demand)
	for i := 0; err == nil && i < len(supply.Tasks); {
		why := q.whySkip(supply.Tasks[i])
		if why.Reason == "" {
			i++
			continue
		}
		if err := cmp.Or(context.Cause(ctx), q.skip(ctx, supply.Tasks[i], why)); err != nil {
			return supply, err
		}
		var next store.Supply
		next, err = q.Queue.Claim(ctx, store.Demand{Wants: demand.Wants[i : i+1], Full: demand.Full})
		if err == nil {
			supply.Tasks[i] = next.Tasks[0]
			next.Tasks, next.Hosts = supply.Tasks, append(next.Hosts, supply.Hosts...)
			supply = next
		}
	}
	return supply, err
}

func (q *hookedQueue) whySkip(task *store.Task) (why Refusal) {
	for _, feature := range q.visitor.Features {
		if task != nil && why.Reason == "" && feature.Skip != nil {
			why = feature.Skip(task)
		}
	}
	return why
}

func (q *hookedQueue) skip(ctx context.Context, task *store.Task, why Refusal) error {
	err := q.Commit(ctx, task, store.Result{Skipped: true, Finish: func(int, [][]store.Fate) (store.Final, error) {
		return store.Final{Dropped: map[string]int{why.countName(): 1}}, nil
	}})
	if errors.Is(err, store.ErrStale) {
		return nil
	}
	return err
}
