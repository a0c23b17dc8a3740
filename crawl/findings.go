package crawl

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/engine/pageload"
	"github.com/yoink-browser/yoink/internal/engine/store"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// The reasons for which a crawl drops links, beyond those of package extract.
const (
	ReasonRobots   extract.Reason = "robots"   // robots.txt forbids it
	ReasonDepth    extract.Reason = "depth"    // it is past MaxDepth
	ReasonPrivate  extract.Reason = "private"  // it leads from a public site to a private address
	ReasonLogout   extract.Reason = "logout"   // it would end the crawl's login
	ReasonNofollow extract.Reason = "nofollow" // the link or its page asks not to be followed
	ReasonTrap     extract.Reason = "trap"     // it is very long, or repeats a path segment
)

// A queued is a Request as the store holds it.
type queued struct {
	Request *extract.Request `json:"request"`
	// Strategy let the Request in, and judges its redirects.
	Strategy filters.Strategy `json:"strategy,omitempty"`
	Start    bool             `json:"start,omitempty"`
	// Sitemap marks a Request for a sitemap, whose Source is the start page that it is for.
	Sitemap bool `json:"sitemap,omitempty"`
	// SourceText is the length of the source page's text, by which a probe tells whether that page still draws as much.
	SourceText int `json:"source_text,omitempty"`
}

func (e queued) entry() (store.Entry, error) {
	encoded, err := encode(e)
	if err != nil {
		err = fmt.Errorf("the request for %s: %w", weburl.Mask(e.Request.URL), err)
	}
	return store.Entry{Key: e.Request.UniqueKey, Host: weburl.Split(e.Request.URL).Host, Request: encoded}, err
}

// complete returns a copy of a Request that a user has made, resolved and with a method and a key.
func complete(given *extract.Request, base string, keepFragments bool) (*extract.Request, error) {
	href, err := weburl.Resolve(base, given.URL)
	if err != nil {
		return nil, err
	}
	plain, err := extract.NewRequest(href)
	if err != nil {
		return nil, err
	}
	request := given.Clone()
	request.URL, request.Method, request.Source = href, strings.ToUpper(cmp.Or(given.Method, http.MethodGet)), cmp.Or(given.Source, base)
	// A key that NewRequest made knows nothing of a method or payload that was set afterwards.
	if request.UniqueKey == "" || request.UniqueKey == plain.UniqueKey {
		request.UniqueKey = extract.Key(request, keepFragments)
	}
	return request, nil
}

// findings are what one reading of a page found.
type findings struct {
	// record is nil for a task that is no page.
	record          *Record
	found           []found
	dropped         []DroppedLink
	warnings, hints []string
	// lack is why the page may lack something that another attempt would get. faults are the failed requests.
	lack   error
	faults []*fetch.RequestError
	// signIn is set if the page asks for a login, and redirected if it was sent elsewhere for that.
	signIn     error
	redirected bool
	// shaped is set if the handler did more with the page's links than to follow those in the crawl's scope.
	shaped bool
	// sign is what else on the page suggests a lost session.
	sign sign
	// failureData is what Router.Finish has saved of an error page.
	failureData map[string]any
	// plainHash is the ContentHash that a rendered page would have had over plain HTTP.
	plainHash    string
	textLength   int
	maybeSitemap bool
	witness      pageload.Witness
}

// found is a batch of entries, and their URLs.
type found struct {
	store.Batch
	urls []string
}

func (f *found) add(e queued) error {
	entry, err := e.entry()
	f.Entries, f.urls = append(f.Entries, entry), append(f.urls, e.Request.URL)
	return err
}

func (out *findings) drop(url string, reason extract.Reason) {
	out.dropped = append(out.dropped, DroppedLink{URL: url, Reason: string(reason)})
}

func (out *findings) warnOnce(warning string) {
	if !slices.Contains(out.warnings, warning) {
		out.warnings = append(out.warnings, warning)
	}
}

var fateReasons = map[store.Fate]extract.Reason{
	store.Duplicate: extract.ReasonDuplicate, store.TooDeep: ReasonDepth, store.OverLimit: extract.ReasonLimit,
}

func (out *findings) result(own store.Entry, explain bool) store.Result {
	var result store.Result
	for _, f := range out.found {
		result.Found = append(result.Found, f.Batch)
	}
	result.Finish = func(depth int, fates [][]store.Fate) (final store.Final, err error) {
		dropped := slices.Clone(out.dropped)
		for i, f := range out.found {
			for j, fate := range fates[i] {
				if fate != store.Added && !f.Aside {
					dropped = append(dropped, DroppedLink{URL: f.urls[j], Reason: string(fateReasons[fate])})
				}
			}
		}
		final.Dropped = map[string]int{}
		for _, link := range dropped {
			final.Dropped[link.Reason]++
		}
		if out.record == nil {
			return final, nil
		}
		record := *out.record
		record.Depth, final.Failed = depth, record.Error != ""
		if explain {
			record.Dropped = dropped
		}
		stored := storedRecord{Record: record}
		if final.Failed || record.Incomplete {
			stored.Redo = &storedRedo{own.Key, own.Request}
		}
		final.Record, err = encode(stored)
		return final, err
	}
	return result
}

// newRecord returns the record of a page of which nothing is known yet.
func newRecord(request *extract.Request) *Record {
	return &Record{
		URL: request.URL, FinalURL: request.URL, Links: []string{}, Metadata: map[string]string{}, CrawledAt: time.Now().UTC().Truncate(time.Millisecond),
		Label: request.Label, UserData: request.UserData, Source: request.Source,
	}
}

// fail makes the record that of a failed page. What its handler did is dropped.
func (out *findings) fail(err error) {
	if out.found, out.dropped = nil, nil; out.record != nil {
		out.record.Error, out.record.Links, out.record.Data, out.record.Markdown = weburl.Mask(err.Error()), []string{}, out.failureData, ""
		out.record.ContentHash, out.record.ReadWith = "", ""
	}
	if refused, is := errors.AsType[*RedirectError](err); is {
		out.drop(refused.URL, refused.Reason)
	}
}
