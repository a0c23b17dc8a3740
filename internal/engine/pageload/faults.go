package pageload

import (
	"cmp"
	"context"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// lostPages is how many pages in a row must fail for good on a request that has worked, before it counts as broken.
const lostPages = 3

// A Witness is a page that has worked, and so can show whether its host still does.
type Witness struct {
	URL string
	// TextLength is how much text it drew.
	TextLength int
}

// A requestHistory remembers how the pages' own requests have fared. It is safe for concurrent use.
type requestHistory struct {
	mu    sync.Mutex
	byKey *simplelru.LRU[string, requestRecord]
}

type requestRecord struct {
	workedOn Witness
	// failures counts the pages that have failed for good on it since it last worked.
	failures int
}

func newRequestHistory() *requestHistory {
	byKey, _ := simplelru.NewLRU[string, requestRecord](4096, nil) // the size is positive
	return &requestHistory{byKey: byKey}
}

var digits = regexp.MustCompile(`\d+`)

// requestKeys names a request, less its query and numbers, then its folder, and then its origin.
func requestKeys(url string) [3]string {
	origin, path := weburl.Origin(url), digits.ReplaceAllString(weburl.Split(url).Path, "0")
	return [3]string{origin + path, origin + path[:strings.LastIndex(path, "/")+1] + "*", origin}
}

// isBroken reports whether the request has failed on so many pages that another try is not worth it.
func (h *requestHistory) isBroken(fault *fetch.RequestError) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	record, _ := h.byKey.Get(requestKeys(fault.URL)[0])
	return record.failures >= lostPages || record.failures > 0 && record.workedOn.URL == ""
}

// Faults returns the failed requests that the page lacks, but for those that fail on every page.
func (p *Page) Faults() []*fetch.RequestError {
	if p.live == nil {
		return nil
	}
	return slices.DeleteFunc(p.live.Navigation.Progress().Faults, func(fault *fetch.RequestError) bool {
		return fault.URL != p.live.Report.Response.URL && p.loader.history.isBroken(fault)
	})
}

// Fault returns the reason to try the page again that weighs most, or nil.
func (p *Page) Fault() error {
	if cut := p.cut(); cut != nil {
		return cut
	}
	weight := func(fault *fetch.RequestError) time.Duration {
		switch {
		case fetch.IsThrottle(fault):
			return 2 + fetch.RetryAfter(fault)
		case fetch.MayBeOutage(fault):
			return 1
		}
		return 0
	}
	if faults := p.Faults(); len(faults) > 0 {
		return slices.MaxFunc(faults, func(a, b *fetch.RequestError) int { return cmp.Compare(weight(a), weight(b)) })
	}
	return nil
}

func (p *Page) cut() error {
	if p.plan.Document == nil {
		return nil
	}
	return p.plan.Document.Cut
}

// noteWorking makes the page a witness for the requests that it got answers to.
func (p *Page) noteWorking() {
	if p.live == nil || p.content == nil || !p.plan.IsGet() || p.Response().Status >= http.StatusBadRequest || p.Fault() != nil {
		return
	}
	h, record := p.loader.history, requestRecord{workedOn: Witness{p.mount.Published(p.plan.URL), p.firstTextLength}}
	resources := p.live.Navigation.Progress().Resources
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, resource := range resources {
		// A script may have come from the cache, which says nothing of the rest of its host.
		for i, key := range requestKeys(resource.URL) {
			if resource.IsData || i == 0 {
				h.byKey.Add(key, record)
			}
		}
	}
}

// Unproven names one of the failed requests, if none of them has ever worked. Otherwise it returns "".
func (l *Loader) Unproven(faults []*fetch.RequestError) (key string) {
	l.history.mu.Lock()
	defer l.history.mu.Unlock()
	for _, fault := range faults {
		own := requestKeys(fault.URL)[0]
		if record, _ := l.history.byKey.Peek(own); record.workedOn.URL != "" {
			return ""
		}
		key = max(key, own)
	}
	return key
}

// WitnessFor returns the page that last got an answer to a request like the one at url, if there is one.
func (l *Loader) WitnessFor(url string) Witness {
	l.history.mu.Lock()
	defer l.history.mu.Unlock()
	for _, key := range requestKeys(url) {
		if record, _ := l.history.byKey.Peek(key); record.workedOn.URL != "" {
			return record.workedOn
		}
	}
	return Witness{}
}

// GiveUpOn notes that a page has been recorded without these requests. With atOnce, no later page is tried again for them.
func (l *Loader) GiveUpOn(faults []*fetch.RequestError, atOnce bool) {
	l.history.mu.Lock()
	defer l.history.mu.Unlock()
	for _, fault := range faults {
		key := requestKeys(fault.URL)[0]
		record, _ := l.history.byKey.Peek(key)
		if record.failures++; atOnce {
			record.failures = lostPages
		}
		l.history.byKey.Add(key, record)
	}
}

// Probe asks for a document as a page's visit would, and returns its fault or its status, as an error. It reads nothing.
func (l *Loader) Probe(ctx context.Context, v Visit) error {
	p := l.newPage(v, l.folder)
	defer p.Close()
	if _, err := p.fetch(ctx); err != nil {
		return err
	}
	return cmp.Or(p.cut(), error(fetch.NewStatusError(p.Response().Status, p.Response().Header)))
}
