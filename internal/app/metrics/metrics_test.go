package metrics

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/crawl"
)

type crawler struct{ err error }

func (c *crawler) Counts(context.Context) (crawl.Counts, error) {
	return crawl.Counts{Queued: 5}, c.err
}
func (c *crawler) Waiting() []string    { return []string{"shop.example (HTTP 503)"} }
func (c *crawler) BrowserRestarts() int { return 2 }

func TestSeveralCrawlsAddUp(t *testing.T) {
	m := New()
	want := func(path string, status int, lines ...string) string {
		t.Helper()
		response := httptest.NewRecorder()
		m.Handler().ServeHTTP(response, httptest.NewRequest(http.MethodGet, path, nil))
		if response.Code != status {
			t.Errorf("%s answers %d, want %d", path, response.Code, status)
		}
		for _, line := range lines {
			if !strings.Contains(response.Body.String(), "\n"+line+"\n") {
				t.Errorf("%s lacks %s", path, line)
			}
		}
		return response.Body.String()
	}
	first, second := new(crawler), new(crawler)
	stopFirst := m.Watch(first)
	defer m.Watch(second)()
	m.Observe(crawl.Attempt{Record: &crawl.Record{Error: "no such host"}})
	m.Observe(crawl.Attempt{Record: &crawl.Record{Incomplete: true, Rendered: "load"}})
	want("/metrics", http.StatusOK, "yoink_queued_pages 10", "yoink_paused_hosts 2", "yoink_browser_restarts_total 4",
		`yoink_pages_total{rendered="none",result="failed"} 1`, `yoink_pages_total{rendered="load",result="incomplete"} 1`)
	stopFirst()
	want("/metrics", http.StatusOK, "yoink_queued_pages 5", "yoink_browser_restarts_total 4")
	want("/healthz", http.StatusOK)

	second.err = errors.New("the database is down")
	want("/healthz", http.StatusServiceUnavailable)
	if strings.Contains(want("/metrics", http.StatusOK), "yoink_queued_pages") {
		t.Error("a queue that does not answer has a length")
	}
}

// An endingCrawler ends just as it is asked.
type endingCrawler struct {
	crawler
	stop func()
}

func (c *endingCrawler) Counts(context.Context) (crawl.Counts, error) {
	c.stop()
	return crawl.Counts{}, errors.New("the checkpoint is closed")
}

func TestACrawlThatHasJustEndedIsNoFault(t *testing.T) {
	m, ending, response := New(), new(endingCrawler), httptest.NewRecorder()
	ending.stop = m.Watch(ending)
	if m.Handler().ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/healthz", nil)); response.Code != http.StatusOK {
		t.Errorf("got %d", response.Code)
	}
}
