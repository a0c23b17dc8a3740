package shop

import (
	"errors"
	"net/http"
	"strings"
	"sync/atomic"
	"time"
)

// A site makes every response ahead of time, so that serving takes little CPU from the crawler that is being timed.
type site struct {
	resources resources
	// fallback answers for all else.
	fallback http.Handler
	next     *nextServer
	requests atomic.Int64
}

func newSite(kind Kind, folder string, stock inventory) (*site, error) {
	s := &site{
		resources: resources{"/robots.txt": newResource("text/plain", cacheNever, []byte("User-agent: *\nDisallow: /checkout\n"))},
		fallback:  http.NotFoundHandler(),
	}
	err := errors.Join(s.resources.addPhotos(stock.products), s.resources.addAPI(stock))
	if err != nil {
		return nil, err
	}
	if kind == NextApp || kind == NextPages {
		s.next, err = startNext(folder, stock)
		s.fallback = s.next
		return s, err
	}
	if err := s.resources.addFiles(folder); err != nil {
		return nil, err
	}
	home, ok := s.resources["/"]
	switch {
	case !ok:
		return nil, errors.New(folder + " has no index.html")
	case kind == Server:
		return s, s.resources.addDocuments(string(home.body), stock.views)
	case kind != Nuxt && kind != SvelteKit:
		delete(s.resources, "/")
		s.fallback = shellHandler(kind, home.body)
	}
	return s, nil
}

// shellHandler sends a single-page app's shell for any route.
func shellHandler(kind Kind, shell []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/api/") || strings.Contains(r.URL.Path, ".") {
			http.NotFound(w, r)
			return
		}
		document := newResource(htmlType, cacheNever, shell)
		if kind.hasNonce() {
			document.body = withNonce(document.header, shell)
		}
		document.ServeHTTP(w, r)
	}
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.requests.Add(1)
	if !isBundle(r.URL.Path) {
		time.Sleep(Latency)
	}
	if found, ok := s.resources[r.URL.Path]; ok {
		found.ServeHTTP(w, r)
		return
	}
	s.fallback.ServeHTTP(w, r)
}
