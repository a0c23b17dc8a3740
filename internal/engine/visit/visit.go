package visit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/engine/chrome/process"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/engine/pipeline"
	"github.com/yoink-browser/yoink/internal/engine/scope"
	"github.com/yoink-browser/yoink/internal/page/fingerprint"
	"github.com/yoink-browser/yoink/internal/plainjson"
	"github.com/yoink-browser/yoink/internal/web/identity"
	"github.com/yoink-browser/yoink/internal/web/robots"
	"github.com/yoink-browser/yoink/internal/web/weburl"
	"github.com/yoink-browser/yoink/record"
)

// A Purpose says what a visit is for.
type Purpose int

const (
	// FromQueue is a crawl's own visit, whose findings are stored.
	FromQueue Purpose = iota
	// Alone makes the record of one page, and queues nothing. Offline does that with no request to a site.
	Alone
	Offline
	// Probing asks whether a page that has worked still does, and Asking for a response that is not read.
	Probing
	Asking
)

// A Visit is one attempt at a Request. It belongs to one goroutine.
type Visit struct {
	*Visitor
	Entry
	Purpose Purpose
	// Depth is the number of links from a start, by the shortest way known.
	Depth int
	// Rank is the store.Entry's.
	Rank int
	// Load is what is asked of the loader. Page is its answer, while the hooks that read it run.
	Load pageload.Visit
	Page *pageload.Page
	Findings

	// last is what the features' Around lead to.
	last   Func
	states []any
}

// Findings are what one reading of a page found.
type Findings struct {
	// Record is nil for a task that is no page.
	Record *record.Record
	Found  []*Batch
	// Selected has every link that the handler's hook has let through, repeats included.
	Selected []*extract.Request
	// ChoseLinks is set if what was queued is not simply each of the record's links that is in scope.
	ChoseLinks bool
	Warnings   []string
	// Missing is why the page may lack something that another attempt would get.
	Missing error
	// Doubt is what a feature suspects of a page that has loaded. With Redirected, it is not the page that was asked for.
	Doubt   *pipeline.Fault
	Verdict pageload.Verdict
	// Witness is set for a page that worked, and can be asked for again.
	Witness pageload.Witness
	// HasSent is set if the page's steps may have changed the site. It is then not visited again.
	HasSent bool
	// Main has the page's main content, and how that was chosen.
	Main fingerprint.Page
	// TextHash is the page's fingerprint.TextHash, which no selector narrows.
	TextHash string
	// TextLength and OwnReferrerPolicy go with the page's links.
	TextLength        int
	OwnReferrerPolicy string

	dropped []record.DroppedLink
	hints   []string
	// listed has the keys of the record's links.
	listed         map[string]bool
	failedRequests []*fetch.RequestError
	// failureData is what Options.Finish has saved of an error page.
	failureData map[string]any
	contentRead bool
}

// Reset forgets what an earlier try has found.
func (v *Visit) Reset() {
	r, url := v.Request, v.Request.URL
	if v.Purpose == FromQueue {
		url = pageURL(r)
	}
	v.Findings = Findings{Record: &record.Record{
		URL: url, FinalURL: url, Links: []string{}, Metadata: map[string]string{}, CrawledAt: time.Now().UTC().Truncate(time.Millisecond),
		Label: r.Label, UserData: r.UserData, Source: r.Source,
	}}
}

// Spec returns what the Request's route asks of its page.
func (v *Visit) Spec() Spec {
	spec := v.SpecOf(v.Request.Label)
	for _, feature := range v.Features {
		if spec.Converter == nil && feature.Convert != nil {
			spec.Converter = feature.Convert(v.Request.Label)
		}
	}
	return spec
}

// Directives returns what the page asks of crawlers, in its headers and its meta elements.
func (v *Visit) Directives(ctx context.Context) (robots.Directives, error) {
	read, err := v.Page.Content(ctx)
	values := append(read.Robots(identity.Product), v.Page.Response().Header.Values("X-Robots-Tag")...)
	return robots.ParseDirectives(values, identity.Product), err
}

// Save puts a value, as its JSON, in the record's data.
func (f *Findings) Save(name string, value any) error {
	encoded, err := plainjson.Marshal(value)
	if err != nil {
		return fmt.Errorf("saving %q: %w", name, err)
	}
	if f.Record.Data == nil {
		f.Record.Data = map[string]any{}
	}
	f.Record.Data[name] = json.RawMessage(encoded)
	return nil
}

// Warn has a warning logged, once the visit's outcome is final.
func (f *Findings) Warn(warning string) {
	if !slices.Contains(f.Warnings, warning) {
		f.Warnings = append(f.Warnings, warning)
	}
}

// Drop notes a link that is not followed.
func (f *Findings) Drop(url string, reason extract.Reason) {
	f.dropped = append(f.dropped, record.DroppedLink{URL: url, Reason: string(reason)})
}

// DroppedFor returns the links that have been dropped for a reason.
func (f *Findings) DroppedFor(reason extract.Reason) (urls []string) {
	for _, link := range f.dropped {
		if link.Reason == string(reason) {
			urls = append(urls, link.URL)
		}
	}
	return urls
}

// Diverted reports whether the visitor was sent to another page than the one that was asked for.
func (f *Findings) Diverted() bool { return f.Doubt != nil && f.Doubt.Redirected }

func (f *Findings) doubt() error {
	if f.Doubt == nil {
		return nil
	}
	return f.Doubt.Err
}

// fail makes the record that of a failed page. What its handler did is dropped.
func (f *Findings) fail(err error) {
	f.Found, f.dropped = nil, nil
	if refused, is := errors.AsType[*scope.RedirectError](err); is {
		f.Drop(refused.URL, refused.Reason)
	}
	if r := f.Record; r != nil {
		r.Error, r.Links, r.Data, r.Markdown = weburl.Mask(err.Error()), []string{}, f.failureData, ""
		r.Rows, r.Columns = nil, nil
		r.ContentHash, r.ReadWith, r.Dropped = "", "", f.dropped
	}
}

// neverAgain takes away every reason for another visit to a page whose steps have sent something. It returns the page's error.
func (f *Findings) neverAgain(err error) error {
	f.HasSent, f.Missing, f.Doubt = true, nil, nil
	if err == nil {
		return nil
	}
	if errors.Is(err, process.ErrLost) {
		err = errors.New(err.Error())
	}
	return Lasting(fmt.Errorf("%w (not tried again, because a step has sent something)", err))
}
