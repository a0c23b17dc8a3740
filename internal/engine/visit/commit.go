package visit

import (
	"context"
	"slices"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/engine/scope"
	"github.com/yoink-browser/yoink/internal/engine/store"
	"github.com/yoink-browser/yoink/internal/plainjson"
	"github.com/yoink-browser/yoink/record"
)

var fateReasons = map[store.Fate]extract.Reason{
	store.Duplicate: extract.ReasonDuplicate, store.TooDeep: scope.Depth, store.OverLimit: extract.ReasonLimit,
}

// result returns what to commit of the visit, whose entry is own.
func (v *Visit) result(own store.Entry) store.Result {
	result := store.Result{Review: v.review}
	for _, batch := range v.Found {
		result.Found = append(result.Found, batch.Batch)
	}
	for _, feature := range v.Features {
		if feature.Recall != nil {
			result.Recall = append(result.Recall, feature.Recall(v)...)
		}
	}
	result.Finish = func(depth int, fates [][]store.Fate) (store.Final, error) {
		dropped, counts := v.allDropped(fates)
		if v.Record == nil {
			return store.Final{Dropped: counts}, nil
		}
		stored := StoredRecord{Record: *v.Record}
		stored.Depth = depth
		if v.Explain {
			stored.Dropped = dropped
		}
		if stored.Error != "" || stored.Incomplete {
			stored.Redo = &Redo{own.Key, own.Request, v.HasSent}
		}
		encoded, err := plainjson.Marshal(stored)
		return store.Final{Record: encoded, Failed: stored.Error != "", Dropped: counts}, err
	}
	return result
}

func (v *Visit) review(memory store.Memory) (map[string][]byte, error) {
	notes := &Notes{Memory: memory, changed: map[string][]byte{}}
	for _, feature := range v.Features {
		if feature.Review == nil {
			continue
		}
		if err := feature.Review(v, notes); err != nil {
			return nil, err
		}
	}
	return notes.changed, nil
}

// allDropped lists and counts the links that the visit has dropped, and those that the store has.
func (v *Visit) allDropped(fates [][]store.Fate) ([]record.DroppedLink, map[string]int) {
	dropped, counts := slices.Clone(v.dropped), map[string]int{}
	for _, link := range dropped {
		counts[link.Reason]++
	}
	for i, batch := range v.Found {
		for j, fate := range fates[i] {
			if fate == store.Added || batch.Aside {
				continue
			}
			why := Refusal{Reason: fateReasons[fate]}
			if fate == store.Refused {
				why = batch.refusals[j]
			}
			dropped = append(dropped, record.DroppedLink{URL: batch.Requests[j].URL, Reason: string(why.Reason)})
			counts[why.countName()]++
		}
	}
	return dropped, counts
}

// stored tells of a queued visit, once its outcome is final.
func (v *Visit) stored(ctx context.Context, err error) {
	v.Loader.GiveUpOn(v.failedRequests, false)
	for _, feature := range v.Features {
		if feature.Stored != nil {
			feature.Stored(v)
		}
	}
	v.logMessages()
	if err != nil && v.Record != nil && v.Failed != nil {
		v.Failed(ctx, v.Request, err)
	}
}

// mostRepeats keeps a request that fails on every page from burying the other messages.
const mostRepeats = 5

func (v *Visit) logMessages() {
	for _, warning := range v.Warnings {
		count, _ := v.warned.Get(warning)
		v.warned.Add(warning, count+1)
		if count == mostRepeats-1 {
			warning += " (not repeated for further pages)"
		}
		if count < mostRepeats {
			v.Logger.Warn(warning, "url", v.Request.URL)
		}
	}
	for _, hint := range v.hints {
		v.Logger.Info(hint, "url", v.Request.URL, "hint", true)
	}
}
