package httpapi

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/internal/app/service"
	"github.com/yoink-browser/yoink/internal/app/usage"
	. "github.com/yoink-browser/yoink/internal/testsite"
)

func TestBadRequestsNameTheirCause(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": "<p>Hello"})
	s := start(t, setup{public: []*Site{site}})
	for _, c := range [][3]string{
		{"/v2/scrape", `"formats": ["summary"]`, "summary needs a language model"},
		{"/v2/scrape", `"formats": [{"type": "json", "prompt": "x"}]`, "json needs a language model"},
		{"/v2/scrape", `"formats": ["changeTracking"]`, "changeTracking"},
		{"/v2/scrape", `"formats": [{"type": "screenshot", "quality": 500}]`, "quality"},
		{"/v2/scrape", `"mobile": true`, "mobile is not supported"},
		{"/v2/scrape", `"browser-arg": "--lang=de"`, "browser-arg"},
		{"/v2/scrape", `"proxy": "` + site.URL + `"`, "can't name a proxy"},
		{"/v2/scrape", `"timeout": "5s"`, "timeout has the wrong type"},
		{"/v2/scrape", `"timeout": 999999999`, "300000"},
		{"/v2/scrape", `"timeout": 100, "waitFor": 200`, "waitFor"},
		{"/v2/scrape", `"includeTags": ["a["]`, "includeTags"},
		{"/v2/scrape", `"headers": {"host": "intranet"}`, "Host"},
		{"/v2/scrape", `"headers": {"X": "a\nb"}`, "HTTP does not allow"},
		{"/v2/scrape", `"actions": [{"type": "pdf"}]`, "pdf"},
		{"/v2/scrape", `"actions": [{"type": "click"}]`, "click needs a selector"},
		{"/v2/crawl", `"prompt": "the blog"`, "prompt needs a language model"},
		{"/v2/crawl", `"webhook": {"url": "x"}`, "webhook"},
		{"/v2/crawl", `"scrapeOptions": {"location": {"country": "Germany"}}`, "location"},
		{"/v2/crawl", `"includePaths": ["("]`, "includePaths"},
		{"/v2/crawl", `"limit": 0`, "limit"},
		{"/v1/crawl", `"maxDepth": -1`, "maxDepth"},
		{"/v2/scrape", `"location": {"languages": ["a\nb"]}`, "not a language"},
		{"/v2/map", `"sitemap": "yes"`, "include, skip, only"},
		{"/v2/extract", `"prompt": "x"`, "language model"},
		{"/v2/search", `"query": "x"`, "/v2/search is not supported"},
		{"/v1/extract", `"transform": "@hook.js"`, "transform"},
		{"/v1/extract", `"cookies": "cookies.txt"`, "cookies"},
		{"/v1/extract", `"xpath": "//a["`, "xpath"},
		{"/v1/extract", `"render": "sometimes"`, "auto, fast, always, never"},
	} {
		s.expect(s.post(c[0], `{"url": %q, %s}`, site.URL, c[1]), 400, `"success":false`, c[2])
	}
	file := WriteFile(t, "page.html", "<p>Local")
	for _, path := range []string{"/v2/scrape", "/v2/map", "/v2/crawl", "/v1/extract"} {
		for _, url := range []string{"file://" + file, file, "-", "./page.html", "data:text/html,x", "view-source:" + site.URL, ""} {
			s.expect(s.post(path, `{"url": %q}`, url), 400, "url")
		}
		s.expect(s.post(path, `[1`), 400, "JSON")
	}
	s.expect(s.post("/v2/batch/scrape", `{"urls": ["file://%s", %q], "ignoreInvalidURLs": false}`, file, site.URL), 400, "file:")
	s.expect(s.post("/v2/scrape", `{"url": %q}`, strings.Repeat("a", maxBodySize)), 413, "2 MiB")
	s.expect(s.get("/v2/crawl/unknown"), 404, "no such job")
	if hits := site.Hits(""); len(hits) > 0 {
		t.Errorf("a bad request reached the site: %v", hits)
	}
	const hints = `"origin": "sdk", "maxAge": 5, "proxy": "auto", "blockAds": true, "mobile": false, "location": null, "parsers": ["pdf"]`
	s.expect(s.post("/v2/scrape", `{"url": %q, %s}`, site.URL, hints), 200, `"markdown":"Hello"`)
	s.expect(s.get("/openapi.json"), 200, `"/v2/batch/scrape/{id}/errors"`, `"onlyMainContent"`, `"skip_extensions"`)
}

func TestWhoMayCall(t *testing.T) {
	t.Parallel()
	open, closed := start(t, setup{}), start(t, setup{token: "secret"})
	for _, path := range []string{"/v2/scrape", "/mcp"} {
		for _, header := range [][]string{{"Origin", "https://a.example"}, {"Origin", "null"}, {"Sec-Fetch-Site", "same-site"}, {"Host", "rebound.example:3002"}} {
			open.expect(open.send(t.Context(), "POST", path, "{}", header...), 403, "web page")
		}
		open.expect(open.send(t.Context(), "POST", path, "{}", "Content-Type", "text/plain"), 415)
	}
	open.expect(open.send(t.Context(), "GET", "/metrics", "", "Host", "localhost:3002"), 200, `yoink_http_requests_total{code="403"} 8`)
	for _, path := range []string{"/v2/crawl/active", "/metrics", "/mcp", "/openapi.json"} {
		for _, key := range []string{"", "Bearer", "Bearer secre", "Basic secret"} {
			closed.expect(closed.send(t.Context(), "GET", path, "", "Authorization", key), 401)
		}
	}
	closed.expect(closed.send(t.Context(), "GET", "/v2/crawl/active", "", "Authorization", "Bearer secret", "Host", "api:3002"), 200)
	closed.expect(closed.get("/healthz"), 200)
	for _, address := range []string{":0", "0.0.0.0:0", "[::]:0"} {
		if _, err := Listen(address, ""); !usage.Is(err) || !strings.Contains(err.Error(), "--token") {
			t.Errorf("%s with no token: %v", address, err)
		}
	}
}

func TestLoadHangUpsAndDraining(t *testing.T) {
	t.Parallel()
	slow, release := held("<p>Late")
	site := New(t, Pages{"/slow": slow, "/never": Never, "/": "<p>Quick"})
	s := start(t, setup{public: []*Site{site}, Options: service.Options{Concurrency: 1, MaxWaiting: 1}})
	shows := func(metric string) func() bool {
		return func() bool { return strings.Contains(s.get("/metrics").body, "\n"+metric+"\n") }
	}
	// A job that is stuck takes no scrape's turn.
	decoded[started](s, s.post("/v2/batch/scrape", `{"urls": [%q]}`, site.URL+"/never"))
	s.expect(s.post("/v2/scrape", `{"url": %q, "timeout": 50}`, site.URL+"/never"), 408, "SCRAPE_TIMEOUT")

	ctx, hangUp := context.WithCancel(t.Context())
	go s.send(ctx, "POST", "/v2/scrape", fmt.Sprintf(`{"url": %q, "timeout": 300000}`, site.URL+"/never"))
	s.await("one runs", shows("yoink_scrapes_running 1"))
	waiting := make(chan answer)
	go func() { waiting <- s.post("/v2/scrape", `{"url": %q}`, site.URL+"/slow") }()
	s.await("one waits", shows("yoink_scrapes_waiting 1"))
	refused := s.post("/v2/scrape", `{"url": %q}`, site.URL)
	if s.expect(refused, 429, "BUSY"); refused.header.Get("Retry-After") == "" {
		t.Error("the 429 has no Retry-After")
	}
	hangUp()
	s.await("the next has its turn", func() bool { return len(site.Hits("/slow")) > 0 })

	go s.stop()
	s.await("no new request is taken", func() bool { return s.get("/healthz").status == 0 })
	release()
	s.expect(<-waiting, 200, "Late")
}
