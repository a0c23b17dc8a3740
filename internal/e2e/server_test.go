package e2e

import (
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/yoink-browser/yoink/bench/shop"
)

// A host serves a built app as a static host does, with index.html for every route, and remembers what it was asked.
type host struct {
	origin string
	files  http.Handler

	mu       sync.Mutex
	requests []request
}

type request struct{ method, path string }

func serve(t *testing.T, app string) *host {
	t.Helper()
	h := &host{files: http.FileServer(http.Dir(checkout.App(app)))}
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	h.origin = server.URL
	return h
}

func (h *host) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h.mu.Lock()
	h.requests = append(h.requests, request{r.Method, r.URL.Path})
	h.mu.Unlock()
	// With no latency, a page that was read too early would often be right by luck.
	time.Sleep(shop.Latency)
	if path.Ext(r.URL.Path) == "" {
		r = r.Clone(r.Context())
		r.URL.Path = "/"
	}
	h.files.ServeHTTP(w, r)
}

func (h *host) received() []request {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.requests)
}
