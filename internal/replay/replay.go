// Package replay answers requests from web archives, and makes no connection.
package replay

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/yoink-browser/yoink/internal/diskmap"
	"github.com/yoink-browser/yoink/internal/s3"
	"github.com/yoink-browser/yoink/internal/scratch"
	"github.com/yoink-browser/yoink/internal/warc"
	"github.com/yoink-browser/yoink/internal/web/egress"
	"github.com/yoink-browser/yoink/internal/web/identity"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

const mostStorageBytes = 64 << 20

// An Archive is one or more files, with an index on disk. It is safe for concurrent use.
type Archive struct {
	files []*io.SectionReader
	index *diskmap.Map
	// indexErr is the first fault in building it.
	indexErr    error
	first, last time.Time
	storage     []identity.Item
	recent      recent
	closers     []func()
}

// Open reads archives once, to index them. Each location is a file, a pattern of files or an s3:// URL.
func Open(ctx context.Context, locations []string) (*Archive, error) {
	a := new(Archive)
	a.recent.asked, _ = lru.New[string, map[string]int](256) // the size is positive
	if err := a.open(ctx, locations); err != nil {
		a.Close()
		return nil, err
	}
	return a, nil
}

func (a *Archive) open(ctx context.Context, locations []string) (err error) {
	dir, err := scratch.New()
	if err != nil {
		return err
	}
	a.closers = append(a.closers, dir.Remove)
	if a.index, err = diskmap.New(); err != nil {
		return err
	}
	a.closers = append(a.closers, a.index.Close)
	for _, location := range locations {
		paths, _ := filepath.Glob(location) // a name that is no pattern stands for itself
		if len(paths) == 0 {
			paths = []string{location}
		}
		for _, path := range paths {
			if err := a.add(ctx, path, dir.Path); err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
		}
	}
	return nil
}

func (a *Archive) add(ctx context.Context, location, dir string) error {
	path, done, err := s3.Local(ctx, location)
	if err != nil {
		return err
	}
	a.closers = append(a.closers, done)
	files, err := warc.Open(path, dir)
	if err != nil {
		return err
	}
	a.closers = append(a.closers, files.Close)
	for _, file := range files.WARCs {
		if err := a.addFile(file); err != nil {
			return err
		}
	}
	return nil
}

// Close closes the files, and removes the index.
func (a *Archive) Close() {
	for _, closer := range slices.Backward(a.closers) {
		closer()
	}
	a.closers = nil
}

// StandIn makes the archive a visitor's network, clock and storage.
func (a *Archive) StandIn(id *identity.Identity) {
	id.Egress.Offline, id.Egress.Proxies, id.Clock = true, nil, a.timeOf
	id.Egress.Intercept = func(request *http.Request, _ http.RoundTripper) (*http.Response, error) { return a.RoundTrip(request) }
	for _, item := range a.storage {
		id.Storage.Set(item)
	}
}

// timeOf returns when the page at href was captured.
func (a *Archive) timeOf(href string) time.Time {
	q := questionOf(href, warc.Request{Method: http.MethodGet, Header: http.Header{"Accept": {"text/html"}}})
	if found, _ := a.find(q); found != nil {
		return found.Time
	}
	return a.last
}

// RoundTrip takes a request as egress.Transport does. Its error wraps egress.ErrNotArchived if there is no answer.
func (a *Archive) RoundTrip(request *http.Request) (*http.Response, error) {
	href, asked := weburl.FromNet(request.URL), warc.Request{Method: request.Method, Header: request.Header}
	if request.Body != nil {
		asked.Body, _ = io.ReadAll(io.LimitReader(request.Body, warc.MostRequestBytes)) // a cut body matches nothing
		_ = request.Body.Close()
	}
	q := questionOf(href, asked)
	if q.wantsHTML {
		a.recent.asked.Remove(q.url())
	}
	found, err := a.find(q)
	if q.wantsHTML {
		a.recent.add([]byte(href))
	}
	switch {
	case err != nil:
		return nil, err
	case found != nil:
		return a.respond(request, found.place)
	// Most tools keep no robots.txt, and its rules are for the live site.
	case strings.HasSuffix(href, "/robots.txt"):
		return &http.Response{StatusCode: http.StatusNotFound, Header: http.Header{}, Body: http.NoBody, Request: request}, nil
	}
	address, _, _ := strings.Cut(href, "?")
	return nil, fmt.Errorf("%s is %w", address, egress.ErrNotArchived)
}

// find returns the best answer to a question, or nil.
func (a *Archive) find(asked question) (*answer, error) {
	find := func(variants []variant) (*answer, error) {
		for _, v := range variants {
			for _, q := range asked.alternatives() {
				if found, err := a.findVariant(q, v); found != nil || err != nil {
					return found, err
				}
			}
		}
		return nil, nil
	}
	if found, err := find([]variant{{details: asked.details}}); found != nil || err != nil {
		return found, err
	}
	// A worker's clock is not set back.
	isTime := func(text string) bool {
		return (isNear(text, a.first, a.last) || isNear(text, time.Now(), time.Now())) && !a.recent.has(text)
	}
	mayBeRandom := func(text string) bool { return len(text) >= 6 && looksRandom.MatchString(text) && !a.recent.has(text) }
	return find(asked.variants(isTime, mayBeRandom)[1:])
}

func (a *Archive) findVariant(q question, v variant) (*answer, error) {
	if q.page != "" {
		key := q.key(v.details, q.page)
		own, err := a.lookUp(key)
		if err != nil {
			return nil, err
		}
		if len(own.List) > 0 {
			return &own.List[min(a.recent.count(q.page, key), len(own.List)-1)], nil
		}
	}
	known, err := a.lookUp(q.key(v.details, ""))
	// If the answers differ, the blanked value may be what chooses among them.
	if len(known.List) == 0 || v.isGuess && known.Differ {
		return nil, err
	}
	return &known.List[0], err
}
