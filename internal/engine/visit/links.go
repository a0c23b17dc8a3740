package visit

import (
	"cmp"
	"context"
	"strings"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/store"
)

// A Batch is the links that one selection has queued.
type Batch struct {
	store.Batch
	// Requests has the Request of each entry.
	Requests []*extract.Request
	// IsNextPage is set for a list's link to more of itself. That is Aside, and yet may lead on without end.
	IsNextPage bool
	// refusals is by index, for the entries that a Review has refused.
	refusals map[int]Refusal
}

// A Refusal says why a link that was in scope is not visited after all.
type Refusal struct {
	Reason extract.Reason
	// Group names the links of its kind, which are counted together.
	Group string
}

// countName is the refusal's name in store.Counts.Dropped.
func (r Refusal) countName() string { return strings.TrimSpace(string(r.Reason) + " " + r.Group) }

// NewBatch starts a batch of the visit's.
func (f *Findings) NewBatch(kind store.Batch) *Batch {
	batch := &Batch{Batch: kind}
	f.Found = append(f.Found, batch)
	return batch
}

// Add queues an entry as it is. Links go through Visit.Follow.
func (b *Batch) Add(e Entry) error {
	entry, err := e.Encode()
	if err == nil {
		b.Entries, b.Requests = append(b.Entries, entry), append(b.Requests, e.Request)
	}
	return err
}

// Refuse keeps an entry out of the queue, unless it is there already.
func (b *Batch) Refuse(i int, why Refusal) {
	if b.refusals == nil {
		b.refusals = map[int]Refusal{}
	}
	b.Entries[i].Rank, b.refusals[i] = store.Unwanted, why
}

// A Link is a Request that a visit has found.
type Link struct {
	Request *extract.Request
	// Home is the page from which Strategy is measured.
	Home string
	// Strategy defaults to the crawl's. Filter comes on top of the crawl's.
	Strategy filters.Strategy
	Filter   filters.Filter
	// Quiet keeps the link out of the count of those that were dropped.
	Quiet bool
	// selected is set if package extract has held the link to the strategy and the filters.
	selected bool
}

// IsSelected reports whether the link is one that a selector has picked from the page.
func (l Link) IsSelected() bool { return l.selected }

// Follow judges a link, and queues it or returns why not. Every link of a crawl comes through here.
func (v *Visit) Follow(ctx context.Context, batch *Batch, link Link) (reason extract.Reason, err error) {
	link.Strategy = cmp.Or(link.Strategy, v.Options.Strategy)
	if link.IsSelected() {
		reason = v.Scope.Judge(ctx, link.Request)
	} else {
		reason = v.Scope.JudgeFrom(ctx, link.Home, link.Request, link.Strategy, v.withFilter(link.Filter))
	}
	for _, feature := range v.Features {
		if reason == "" && feature.Link != nil {
			reason = feature.Link(ctx, v, link)
		}
	}
	if reason != "" {
		if !link.Quiet {
			v.Drop(link.Request.URL, reason)
		}
		return reason, nil
	}
	request := *link.Request
	request.URL = pageURL(&request)
	policy := fetch.LinkPolicy(request.Rel, request.Cues, v.OwnReferrerPolicy)
	return "", batch.Add(Entry{Request: &request, Strategy: link.Strategy, SourceText: v.TextLength, ReferrerPolicy: policy})
}

func (r *Visitor) withFilter(own filters.Filter) filters.Filter {
	if own == nil {
		return r.Filter
	}
	return filters.CombinedFilter{Domain: own, URL: r.Filter}
}
