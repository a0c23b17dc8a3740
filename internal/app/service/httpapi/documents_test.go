package httpapi

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/internal/app/service/jobs"
	. "github.com/yoink-browser/yoink/internal/testsite"
)

// tool calls one of the MCP tools with a URL, and any further arguments.
func (s *server) tool(name, url, arguments string) answer {
	call := fmt.Sprintf(`{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": %q, "arguments": {"url": %q %s}}}`, name, url, arguments)
	return s.send(s.Context(), "POST", "/mcp", call, "Accept", "application/json, text/event-stream")
}

func TestABatchKeepsEachURLAndEachWarning(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"*": "<p>Text"})
	s := start(t, setup{public: []*Site{site}})
	var urls []string
	for _, path := range []string{"", "/", "/a", "/a#b", "/a?utm_source=x", "/a?x=1&y=2", "/a?y=2&x=1", "/b/../a"} {
		urls = append(urls, site.URL+path)
	}
	job := decoded[started](s, s.post("/v2/batch/scrape", `{"urls": ["%s", %q], "includeTags": [".none"]}`, strings.Join(urls, `", "`), urls[0]))
	if status, got := s.finished(job.URL); !slices.Equal(got, urls) || status.Total != len(urls) {
		t.Errorf("got %v, of %d", got, status.Total)
	}
	for _, doc := range decoded[jobs.Status](s, s.get(job.URL)).Data {
		if !strings.Contains(doc.Warning, "nothing matches includeTags") {
			t.Errorf("the warning is %q", doc.Warning)
		}
	}
	if got := s.scrape(site.URL, "").Metadata["sourceURL"]; got != site.URL {
		t.Errorf("a scrape's sourceURL is %v", got)
	}
}

func TestErrorPagesAndFiles(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{
		"/gone": Reply(404, "<p>Not here"+Links("/home")), "/data": Reply(200, "GIF89a", "Content-Type", "image/gif"),
		"/a.pdf":    Reply(200, NewPDF("BT /F 9 Tf 9 99 Td (Tea) Tj ET"), "Content-Type", "text/plain"),
		"/llms.txt": Reply(200, "# Caf\xe9", "Content-Type", "text/plain; charset=iso-8859-1"), "/a.md": Reply(200, "# Thé", "Content-Type", "text/markdown"),
	})
	s := start(t, setup{public: []*Site{site}})
	if doc := s.scrape(site.URL+"/gone", `, "formats": ["links", "html"]`); !slices.Equal(site.Short(doc.Links...), []string{"/home"}) ||
		!strings.Contains(doc.HTML, "Not here") || doc.Metadata["contentType"] != "text/html; charset=utf-8" {
		t.Errorf("got %+v", doc)
	}
	s.expect(s.post("/v2/scrape", `{"url": %q}`, site.URL+"/data"), 200, `"contentType":"image/gif"`, "not a page")
	if doc := s.scrape(site.URL+"/llms.txt", ""); *doc.Markdown != "# Café" || doc.Warning != "" {
		t.Errorf("got %q, with the warning %q", *doc.Markdown, doc.Warning)
	}
	s.expect(s.tool("scrape", site.URL+"/a.md", ""), 200, "# Thé")
	s.expect(s.tool("scrape", site.URL+"/a.pdf", ""), 200, "Tea")
	s.expect(s.tool("crawl", site.URL+"/a.md", ""), 200, "# Thé")
}

func TestMessagesNameTheCallersOwnOptions(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": "<p>Text"})
	s := start(t, setup{public: []*Site{site}})
	for _, c := range [][3]string{
		{"scrape", `"content": "a["`, `"content: `}, {"scrape", `"content": ".none"`, "nothing matches content"}, {"scrape", `"wait_for": "a["`, `"wait_for: `},
		{"extract_links", `"selector": "a["`, `"selector: `}, {"crawl", `"include": ["("]`, `"include: `}, {"crawl", `"depth": -1`, `"depth is -1`},
	} {
		s.expect(s.tool(c[0], site.URL, ", "+c[1]), 200, c[2])
	}
	s.expect(s.post("/v1/extract", `{"url": %q, "base_url": "x"}`, site.URL), 400, `"base_url: `)
	s.expect(s.post("/v2/scrape", `{"url": %q, "actions": [{"type": "screenshot", "fullPage": true}]}`, site.URL), 400, `action 1: the type \"screenshot\"`)
	s.expect(s.post("/v2/scrape", `{"url": %q, "actions": [{"type": "click", "selector": "a", "twice": true}]}`, site.URL), 400, "the action click", "twice")
	s.expect(s.post("/v1/extract", `{"url": %q, "user_agent": "Tester"}`, site.URL), 200)
	if hits := site.Hits("/"); hits[len(hits)-1].Header.Get("User-Agent") != "Tester" {
		t.Errorf("the last request had %v", hits[len(hits)-1].Header)
	}
}

func TestAnActionThatFindsNothingIsNamedInChromium(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": "<p>Text"})
	s := start(t, setup{public: []*Site{site}, warm: true})
	// A busy machine may use up a short timeout before the action begins.
	var got answer
	for timeout := 2000; got.status != 422 && timeout <= 32000; timeout *= 2 {
		got = s.post("/v2/scrape", `{"url": %q, "timeout": %d, "waitFor": 1, "actions": [{"type": "wait", "selector": "#none"}]}`, site.URL, timeout)
	}
	s.expect(got, 422, "SCRAPE_ACTION_ERROR", "action 1 (wait #none)")
	job := decoded[started](s, s.post("/v2/batch/scrape", `{"urls": [%q], "waitFor": 1, "actions": [{"type": "write", "text": "x"}]}`, site.URL))
	s.finished(job.URL)
	s.expect(s.get(job.URL+"/errors"), 200, "action 1 (write): ")
}
