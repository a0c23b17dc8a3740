package httpapi

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image/jpeg"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/yoink-browser/yoink/internal/app/service/jobs"
	. "github.com/yoink-browser/yoink/internal/testsite"
)

func TestDocumentsHaveWhatClientsNeed(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{
		"/": `<link rel="shortcut icon" href=i.png><meta property=og:locale:alternate content=fi><meta property=og:locale:alternate content=et>
			<meta property=article:published_time content=2026-05-04><a href=/kept>A</a><nav><a href=/menu>B</a></nav><a class=ad href=/ad>C</a>
			<button onclick="this.remove()">1</button><button onclick="this.remove()">2</button>`,
		"/data": Reply(200, `{"a": 1}`, "Content-Type", "application/json"),
	})
	s := start(t, setup{public: []*Site{site}})
	for _, script := range []string{"", `, "waitFor": 1`} {
		s.expect(s.post("/v2/scrape", `{"url": %q, "formats": ["links"], "excludeTags": ["nav", ".ad"], "location": {} %s}`, site.URL, script), 200,
			`"ogLocaleAlternate":["fi","et"]`, `"favicon":"`+site.URL+`/i.png"`, `"publishedTime":"2026-05-04"`, `"links":["`+site.URL+`/kept"]`)
	}
	s.expect(s.post("/v2/scrape", `{"url": "%s/data", "formats": ["markdown", "rawHtml"]}`, site.URL), 200,
		"\"markdown\":\"```json\\n{\\\"a\\\": 1}\\n```\"", `"rawHtml":"{\"a\": 1}"`)

	doc := s.scrape(site.URL, `, "location": {"country": "DE"}, "waitFor": 1,
		"formats": [{"type": "screenshot", "quality": 50, "viewport": {"width": 400, "height": 300}}], "actions": [
		{"type": "click", "selector": "button", "all": true}, {"type": "executeJavascript", "script": "document.querySelectorAll('button').length"},
		{"type": "executeJavascript", "script": "await 0; return [navigator.language, innerWidth]"}]`)
	if got := fmt.Sprint(doc.Actions); got != "&{[{number 0} {object [de-DE 400]}]}" {
		t.Errorf("the scripts gave %s", got)
	}
	encoded := strings.NewReader(strings.TrimPrefix(doc.Screenshot, "data:image/jpeg;base64,"))
	if size, err := jpeg.DecodeConfig(base64.NewDecoder(base64.StdEncoding, encoded)); err != nil || size.Width != 400 || size.Height != 300 {
		t.Errorf("the screenshot is %+v, %v", size, err)
	}
	if hits := site.Hits("/"); hits[len(hits)-1].Header.Get("Accept-Language") != "de-DE,de;q=0.9" {
		t.Errorf("the site got %v", hits[len(hits)-1].Header)
	}
}

func TestVersion1AndTheAccount(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{
		"/docs/": Links("/docs/a.PNG", "/docs/a", "/docs/a/", "/docs/a/deep", "/jobs"), "/docs/a": "A", "/docs/a/": "A, with a slash", "/docs/a/deep": "Deep", "/jobs": "Jobs",
	})
	s := start(t, setup{public: []*Site{site}})
	job := decoded[started](s, s.post("/v1/crawl", `{"url": "%s/docs/", "limit": 999999, "maxDepth": 2, "allowBackwardLinks": true, "ignoreSitemap": true,
		"deduplicateSimilarURLs": true, "scrapeOptions": {"parsePDF": true, "geolocation": {}}}`, site.URL))
	status, urls := s.finished(job.URL)
	if want := []string{site.URL + "/docs/", site.URL + "/docs/a", site.URL + "/jobs"}; !slices.Equal(urls, want) || status.CreditsUsed != 3 {
		t.Errorf("got %v for %d credits, want %v", urls, status.CreditsUsed, want)
	}
	links := decoded[mappedV1](s, s.post("/v1/map", `{"url": "%s/docs/"}`, site.URL)).Links
	if !slices.Contains(links, site.URL+"/docs/a/deep") || slices.Contains(links, site.URL+"/jobs") {
		t.Errorf("the map has %v", links)
	}
	s.expect(s.post("/v1/scrape", `{"url": "%s/jobs", "formats": ["screenshot@fullPage"], "timeout": 120000}`, site.URL), 200, "data:image/png")
	s.expect(s.get("/v1/team/credit-usage"), 200, `"remaining_credits":1`, `"billing_period_end":null`)
	s.expect(s.get("/v2/concurrency-check"), 200, `"concurrency":0`)
}

func TestAWebSocketHasEachDocumentOnce(t *testing.T) {
	t.Parallel()
	late, release := held("<p>Late")
	site := New(t, Pages{"/": "<p>Early", "/late": late})
	s := start(t, setup{public: []*Site{site}, token: "key"})
	body := fmt.Sprintf(`{"urls": [%q, "%[1]s/late"]}`, site.URL)
	job := decoded[started](s, s.send(t.Context(), "POST", "/v2/batch/scrape", body, "Authorization", "Bearer key"))
	dial := func(key string) (*websocket.Conn, error) {
		socket, _, err := websocket.Dial(t.Context(), job.URL, &websocket.DialOptions{Subprotocols: []string{key}}) //nolint:bodyclose // Dial does
		return socket, err
	}
	if _, err := dial("wrong"); err == nil {
		t.Error("a wrong key was let in")
	}
	socket := must(dial("key"))
	var heard []json.RawMessage
	for next := new(json.RawMessage); wsjson.Read(t.Context(), socket, next) == nil; next = new(json.RawMessage) {
		if heard = append(heard, *next); len(heard) == 1 {
			release()
		}
	}
	all := fmt.Sprintf("%s", heard)
	if !strings.HasPrefix(all, `[{"type":"catchup"`) || strings.Count(all, "Early") != 1 || strings.Count(all, "Late") != 1 ||
		!strings.HasPrefix(string(heard[len(heard)-1]), `{"type":"done"`) {
		t.Errorf("got %s", all)
	}
}

func TestAWebhookGetsEachEventThroughAnOutageAndARestart(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	var events []string
	isUp := false
	receiver := New(t, Pages{"/hook": By(func(r *http.Request) any {
		mu.Lock()
		defer mu.Unlock()
		if !isUp {
			return Reply(503, "")
		}
		events = append(events, r.Header.Get("X-Key"))
		return "thanks"
	})})
	site, private := New(t, Pages{"/": Links("/a"), "/a": "<p>A"}), New(t, Pages{})
	options := setup{public: []*Site{site, receiver}, dir: t.TempDir()}
	s := start(t, options)
	s.expect(s.post("/v2/crawl", `{"url": %q, "webhook": %q}`, site.URL, private.URL), 403, "PRIVATE_ADDRESS")
	job := decoded[started](s, s.post("/v2/crawl", `{"url": %q, "webhook": {"url": "%s/hook", "headers": {"X-Key": "k"}, "metadata": {"team": 7}}}`,
		site.URL, receiver.URL))
	if status, _ := s.finished(job.URL); status.Status != jobs.Completed {
		t.Fatal(status.Error)
	}
	s.await("it is tried again", func() bool { return len(receiver.Hits("/hook")) > 1 })
	s.stop()
	mu.Lock()
	isUp = true
	mu.Unlock()
	s = start(t, options)
	s.await("all four have come", func() bool {
		mu.Lock()
		defer mu.Unlock()
		return strings.Join(events, "") == "kkkk"
	})
	var got []string
	for _, hit := range receiver.Hits("/hook") {
		var event struct {
			Type, ID, WebhookID string
			Data                []any
			Metadata            map[string]int
		}
		if err := json.Unmarshal([]byte(hit.Body), &event); err != nil || event.ID != job.ID || event.Metadata["team"] != 7 {
			t.Errorf("got %s, %v", hit.Body, err)
		}
		got = append(got, fmt.Sprint(event.Type, " ", len(event.Data), " ", event.WebhookID))
	}
	got = slices.Compact(got)
	for i, want := range []string{"crawl.started 0", "crawl.page 1", "crawl.page 1", "crawl.completed 0"} {
		if len(got) != 4 || !strings.HasPrefix(got[i], want) {
			t.Fatalf("got %q", got)
		}
	}
}

func TestAnMCPCancelEndsItsOwnCallAlone(t *testing.T) {
	t.Parallel()
	late, release := held("<p>Late")
	site := New(t, Pages{"*": late})
	s := start(t, setup{public: []*Site{site}})
	send := func(session, body string) answer {
		return s.send(t.Context(), "POST", "/mcp", `{"jsonrpc": "2.0", `+body+`}`, "Accept", "application/json, text/event-stream", "Mcp-Session-Id", session)
	}
	var sessions [2]string
	answers := [2]chan answer{make(chan answer), make(chan answer)}
	for i := range sessions {
		sessions[i] = send("", `"id": 0, "method": "initialize", "params": {"protocolVersion": "2025-06-18"}`).header.Get("Mcp-Session-Id")
		call := fmt.Sprintf(`"id": 1, "method": "tools/call", "params": {"name": "scrape", "arguments": {"url": "%s/%d", "content": null}}`, site.URL, i)
		go func() { answers[i] <- send(sessions[i], call) }()
	}
	s.await("both run", func() bool { return len(site.Hits("/0")) > 0 && len(site.Hits("/1")) > 0 })
	s.expect(send(sessions[0], `"method": "notifications/cancelled", "params": {"requestId": 1}`), 202)
	s.expect(<-answers[0], 200, "canceled")
	release()
	s.expect(<-answers[1], 200, "Late")
}

func TestRows(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": "<table><tr><th>Tea<th>Price<tr><td>Assam<td>4<tr><td>Sencha<td>6</table>"})
	s := start(t, setup{public: []*Site{site}})
	s.expect(s.post("/v1/rows", `{"url": %q}`, site.URL), 200, `"columns":["Tea","Price"]`, `{"Price":"6","Tea":"Sencha"}`)
	s.expect(s.post("/v1/rows", `{"url": %q, "each": "td", "fields": {"cell": {}}}`, site.URL), 200, `{"cell":"Assam"}`)
	s.expect(s.post("/v1/rows", `{"url": %q, "each": "li"}`, site.URL), 200, `"rows":[]`, "nothing matches each li")
	s.expect(s.post("/v1/rows", `{"url": %q, "each": "a["}`, site.URL), 400, "each")
}
