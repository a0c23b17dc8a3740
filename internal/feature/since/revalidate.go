package since

import (
	"context"
	"net/http"
	"strings"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/engine/scope"
	"github.com/yoink-browser/yoink/internal/engine/store"
	"github.com/yoink-browser/yoink/internal/engine/visit"
	"github.com/yoink-browser/yoink/record"
)

// revalidate asks whether a page has changed, if a 304 could stand for its earlier record. It reports whether the visit
// has that record and its links. If not, it leaves any response in v.Load.
func (e *Earlier) revalidate(ctx context.Context, v *visit.Visit, before *record.Record) (kept bool) {
	if before == nil || v.Load.Document != nil || v.Request.Method != http.MethodGet || before.Label != v.Request.Label {
		return false
	}
	options, textHash, isCurrent := strings.Cut(before.ReadWith, " ")
	choseLinks := options == v.Spec().ReadWith(true)
	if !isCurrent || !choseLinks && options != v.Spec().ReadWith(false) {
		return false
	}
	defer func() {
		if !kept {
			v.Reset()
		}
	}()
	// A record does not have the referrer policies of its page and links, so other sites get no Referer.
	v.TextLength, v.OwnReferrerPolicy = len(before.Text), "same-origin"
	if !e.followAgain(ctx, v, before, choseLinks) {
		return false
	}
	response, err := v.Loader.FetchIfChanged(ctx, v.Load, before.ETag)
	if err != nil || response.MayBeWall() {
		return false // the usual way has a browser to try
	}
	if response.Status != http.StatusNotModified {
		v.Load.Document = response
		return false
	}
	// After a new redirect, the answer is about another page.
	if e.keyOf(v.Loader.Published(response.URL)) != e.keyOf(before.FinalURL) {
		return false
	}
	r, fresh := *before, v.Record
	r.URL, r.CrawledAt, r.UserData, r.Source = fresh.URL, fresh.CrawledAt, fresh.UserData, fresh.Source
	v.TextHash = textHash
	v.Record, v.Witness = &r, pageload.Witness{URL: v.Request.URL, TextLength: v.TextLength}
	return true
}

// followAgain queues the links of an earlier record, and reports whether that is what the page's handler would do.
func (e *Earlier) followAgain(ctx context.Context, v *visit.Visit, before *record.Record, choseLinks bool) bool {
	batch := v.NewBatch(store.Batch{})
	for _, link := range before.Links {
		request, err := visit.Complete(&extract.Request{URL: link}, before.FinalURL, v.KeepFragments)
		if err != nil {
			return false
		}
		// What the handler made of a link shows only in the record that it led to. An action may be known by its element alone.
		var target *record.Record
		needsTarget := choseLinks || v.Scope.LoggedIn
		if needsTarget {
			target, _ = e.RecordOf(link) // without it, the page is read anew
		}
		into := batch
		if target != nil {
			request.Label, request.UserData = target.Label, userDataOf(target)
		} else if needsTarget {
			into = new(visit.Batch)
		}
		reason, err := v.Follow(ctx, into, visit.Link{Request: request, Home: before.FinalURL})
		switch {
		// A route may have a wider strategy than the crawl.
		case err != nil, choseLinks && reason == extract.ReasonStrategy && target != nil:
			return false
		case reason != "" || into == batch:
		case v.MaxDepth != nil && v.Depth >= *v.MaxDepth:
			v.Drop(link, scope.Depth)
		default:
			return false
		}
	}
	return true
}

func userDataOf(r *record.Record) []byte {
	if string(r.UserData) == "null" {
		return nil
	}
	return r.UserData
}
