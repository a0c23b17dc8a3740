package httpapi

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/yoink-browser/yoink/internal/app/service"
	"github.com/yoink-browser/yoink/internal/app/service/firecrawl"
	. "github.com/yoink-browser/yoink/internal/testsite"
)

func TestAHostThatWasGivenUpOnIsNamedWithItsFault(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": Links("/busy"), "/busy": Reply(429, "", "Retry-After", "3600"), "*": "Text"})
	s := start(t, setup{public: []*Site{site}})
	busy := site.URL + "/busy"
	job := decoded[started](s, s.post("/v2/batch/scrape", `{"urls": [%q, %q, %q], "maxConcurrency": 1}`, site.URL+"/a", busy, site.URL+"/z#end"))
	status, urls := s.finished(job.URL)
	if status.Status != "failed" || !strings.Contains(status.Error, "HTTP 429") {
		t.Errorf("got %+v", status)
	}
	s.expect(s.get(job.URL+"/errors"), 200, `"url":"`+busy, "HTTP 429")
	if listed := s.get(job.URL + "/errors").body; len(urls)+strings.Count(listed, `"url"`) != 3 {
		t.Errorf("the documents are %v, and the errors %s", urls, listed)
	}
	if s.stop(); !strings.Contains(s.log.String(), "a job has failed: gave up") {
		t.Errorf("the log gives no reason:\n%s", s.log)
	}
	s = start(t, setup{public: []*Site{site}})
	s.expect(s.post("/v2/map", `{"url": %q}`, busy), 422, "HTTP 429")
	s.expect(s.post("/v2/map", `{"url": %q}`, site.URL), 200, "HTTP 429")
	for _, name := range []string{"crawl", "check"} {
		s.expect(s.tool(name, busy, ""), 200, "HTTP 429", `"isError":true`)
		s.expect(s.tool(name, site.URL, ""), 200, "HTTP 429", "Pages found but not")
	}
}

func TestAMapLeavesACalendar(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": Links("/calendar?month=1"), "/calendar": By(func(r *http.Request) any {
		month, _ := strconv.Atoi(r.FormValue("month"))
		return Links(fmt.Sprint("?month=", min(month+1, 100)))
	})})
	s := start(t, setup{public: []*Site{site}})
	s.expect(s.post("/v2/map", `{"url": %q}`, site.URL), 200, "/calendar", "queries")
	if last := fmt.Sprint("/calendar?month=", firecrawl.MostVariants+1); len(site.Hits(last)) > 0 {
		t.Errorf("%s was visited", last)
	}
}

func TestTheWaitForATurnCounts(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/never": Never, "/": "Text"})
	s := start(t, setup{public: []*Site{site}})
	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	for range 2 {
		go s.send(ctx, "POST", "/v2/map", fmt.Sprintf(`{"url": %q, "timeout": 300000}`, site.URL+"/never"))
	}
	s.await("both turns are taken", func() bool { return len(site.Hits("/never")) >= 2 })
	s.expect(s.post("/v2/map", `{"url": %q, "timeout": 50}`, site.URL), 408, "waiting")
	if _, _, err := s.service.Check(ctx, service.CheckRequest{URL: site.URL, MaxTime: time.Millisecond}); !strings.Contains(fmt.Sprint(err), "waiting") {
		t.Errorf("a check ended with %v", err)
	}
}

func TestACheckEndsThoughALinkNeverAnswers(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": `<img src=/never.png>`, "/never.png": Never})
	s := start(t, setup{public: []*Site{site}})
	report, _, err := s.service.Check(t.Context(), service.CheckRequest{URL: site.URL, MaxTime: 5 * time.Second})
	if err != nil || len(report.Unverified) != 1 {
		t.Errorf("got %+v, %v", report, err)
	}
}
