package e2e

import (
	"net/http"
	"path"
	"strings"
	"testing"
)

func TestExploreFindsTheTargetsOfClickHandlers(t *testing.T) {
	t.Parallel()
	h := serve(t, "onclick")
	start := onClickSite(h).start
	// The Home button leads to the page itself, which may or may not count as a navigation.
	found := without(extract(t, start, "--explore"), []string{start})
	sameSet(t, "links", found, prefixed(start, dashboardTargets...))
	changedNothing(t, h)
	for _, r := range h.received() {
		if r.path != "/" && path.Ext(r.path) == "" {
			t.Errorf("exploring followed a link to %s", r.path)
		}
	}
}

func TestCrawlWithExploreReachesEveryRoute(t *testing.T) {
	t.Parallel()
	h := serve(t, "onclick")
	s := onClickSite(h)
	pages, _ := crawl(t, s.start, "--explore")
	sameSet(t, "routes", urlsOf(pages), s.routes)
	changedNothing(t, h)
}

// changedNothing checks that the requests of the Star, Delete and Log out controls did not arrive.
func changedNothing(t *testing.T, h *host) {
	t.Helper()
	for _, r := range h.received() {
		if strings.HasPrefix(r.path, "/api/") || r.method != http.MethodGet && r.method != http.MethodHead {
			t.Errorf("the server got %s %s", r.method, r.path)
		}
	}
}
