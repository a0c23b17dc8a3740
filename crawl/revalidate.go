package crawl

import (
	"cmp"
	"context"
	"net/http"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
)

// shapedMark ends the ReadWith of a page whose handler chose or labelled its links.
const shapedMark = "+"

// fingerprint names all that decides what the record of one response holds.
func (s Spec) fingerprint(o Options) string {
	b := o.Load.Browser
	return hashOf(s, o.Job, o.Load.Render, o.Markdown, o.Content, o.Without, o.SaveHTML, o.ObeyNofollow, o.KeepFragments,
		fieldsOrNil(o), b.WaitFor, b.Click, b.Explore, o.Download)[:8]
}

func fieldsOrNil(o Options) any {
	if len(o.Fields) == 0 {
		return nil
	}
	return o.Fields
}

// shapesLinks reports whether opts queue anything other than each of the record's links that is in the crawl's scope.
func (s *step) shapesLinks(opts extract.Options) bool {
	data, _ := encode(opts.UserData) // the options have been validated
	return opts.Label != "" || string(data) != "null" || opts.Transform != nil || opts.Limit > 0 || opts.Filter != nil || opts.BaseURL != "" ||
		len(opts.Include)+len(opts.Exclude) > 0 || cmp.Or(opts.Strategy, s.options.Strategy) != s.options.Strategy ||
		opts.KeepFragments && !s.options.KeepFragments || s.options.ObeyNofollow
}

// revalidate asks whether a page has changed, if a 304 could stand for its earlier record. It reports whether out
// has that record and its links. If not, it leaves any response in visit.
func (s *step) revalidate(ctx context.Context, visit *pageload.Visit, before *Record, depth int, out *findings) bool {
	request := visit.Request
	if before == nil || visit.Document != nil || request.Method != http.MethodGet || s.downloads != nil {
		return false
	}
	readWith := s.specs.of(request.Label).readWith
	if before.Label != request.Label || before.ReadWith != readWith && before.ReadWith != readWith+shapedMark {
		return false
	}
	kept := findings{textLength: len(before.Text)}
	if !s.followAgain(ctx, before, depth, &kept) {
		return false
	}
	response, err := s.loader.FetchIfChanged(ctx, *visit, before.ETag, before.LastModified)
	if err != nil || response.MayBeWall() {
		return false // the usual way has a browser to try
	}
	if response.Status != http.StatusNotModified {
		visit.Document = response
		return false
	}
	// After a new redirect, the answer is about another page.
	if s.earlier.keyOf(s.loader.Published(response.URL)) != s.earlier.keyOf(before.FinalURL) {
		return false
	}
	record, fresh := *before, out.record
	record.URL, record.CrawledAt, record.UserData, record.Source = fresh.URL, fresh.CrawledAt, fresh.UserData, fresh.Source
	kept.record, kept.witness = &record, pageload.Witness{URL: request.URL, TextLength: kept.textLength}
	*out = kept
	return true
}

// followAgain queues the links of an earlier record, and reports whether that is what the page's handler would do.
func (s *step) followAgain(ctx context.Context, before *Record, depth int, out *findings) bool {
	o, shaped := s.options, before.ReadWith != s.specs.of(before.Label).readWith
	var batch found
	for _, link := range before.Links {
		request, err := complete(&extract.Request{URL: link}, before.FinalURL, o.KeepFragments)
		if err != nil {
			return false
		}
		if reason := s.scope.JudgeFrom(ctx, before.FinalURL, request, o.Strategy, o.Filter); reason != "" {
			// A route may have a wider strategy than the crawl.
			if shaped && reason == extract.ReasonStrategy {
				if target, _ := s.earlier.recordOf(request); target != nil {
					return false
				}
			}
			out.drop(link, reason)
			continue
		}
		// What the handler made of a link shows only in the record that it led to. A logout may be known by its text alone.
		if shaped || s.scope.LoggedIn {
			target, _ := s.earlier.recordOf(request) // without it, the page is read anew
			if target == nil && o.MaxDepth != nil && depth >= *o.MaxDepth {
				out.drop(link, ReasonDepth)
				continue
			} else if target == nil {
				return false
			}
			request.Label, request.UserData = target.Label, userDataOf(target)
		}
		if batch.add(queued{Request: request, Strategy: o.Strategy, SourceText: out.textLength}) != nil {
			return false
		}
	}
	out.found = []found{batch}
	return true
}

func userDataOf(r *Record) []byte {
	if string(r.UserData) == "null" {
		return nil
	}
	return r.UserData
}
