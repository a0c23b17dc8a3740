package httpapi

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	. "github.com/yoink-browser/yoink/internal/testsite"
)

func TestNothingReachesAPrivateAddressInChromium(t *testing.T) {
	t.Parallel()
	tcp, udp, contacts := PrivateServer(t)
	private := "http://" + tcp + "/"
	site := New(t, Pages{
		"/":          fmt.Sprintf(`<link rel=preconnect href=%q><img src=%[1]q><iframe src=%[1]q></iframe><a href=%[1]q>in</a><a href=/away>away</a>`, private),
		"/away":      Redirect(private),
		"/script":    App("<p>Leaving", fmt.Sprintf("location = %q", private)),
		"/worker.js": Script(fmt.Sprintf(`oninstall = (event) => event.waitUntil(fetch(%q, {mode: "no-cors"}).catch(() => {}))`, private)),
	})
	s := start(t, setup{public: []*Site{site}, warm: true})
	for _, path := range []string{"/v2/scrape", "/v2/map", "/v2/crawl", "/v1/extract"} {
		for _, host := range []string{"127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"} {
			s.expect(s.post(path, `{"url": %q}`, strings.Replace(private, "127.0.0.1", host, 1)), 403, "--allow-private")
		}
	}
	s.expect(s.post("/v2/scrape", `{"url": %q}`, site.URL+"/away"), 403, "private address")
	s.expect(s.post("/v1/extract", `{"url": %q, "render": "always"}`, site.URL+"/away"), 403, "private")
	s.expect(s.post("/v2/scrape", `{"url": %q}`, site.URL+"/script"), 403, "private address")
	// A screenshot takes another process, in which images load.
	for _, format := range []string{"links", "screenshot"} {
		options := fmt.Sprintf(`, "formats": ["rawHtml", %q], "actions": [{"type": "executeJavascript", "script": %q}]`, format, fmt.Sprintf(TryEveryWay, tcp, udp))
		if doc := s.scrape(site.URL, options); !strings.Contains(doc.RawHTML, "Tried all") {
			t.Errorf("the script did not finish: %s", doc.RawHTML)
		}
	}
	batch := decoded[started](s, s.post("/v2/batch/scrape", `{"urls": [%q, %q]}`, private, site.URL+"/away"))
	crawl := decoded[started](s, s.post("/v2/crawl", `{"url": %q, "allowExternalLinks": true}`, site.URL))
	for _, job := range []started{batch, crawl} {
		s.finished(job.URL)
		s.expect(s.get(job.URL+"/errors"), 200, private, "(private)")
	}
	const check = `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "check", "arguments": {"url": %q}}}`
	s.expect(s.send(t.Context(), "POST", "/mcp", fmt.Sprintf(check, site.URL), "Accept", "application/json, text/event-stream"), 200, "Problems: 0", "unverified "+private)
	if n := contacts.Load(); n > 0 {
		t.Errorf("the private server was reached %d times", n)
	}
}

func TestRequestsShareNothingInChromium(t *testing.T) {
	t.Parallel()
	other := NewOther(t, Pages{"/": "other"})
	site := New(t, Pages{
		"/": Reply(200, App("<main></main>", fmt.Sprintf(`document.querySelector("main").append("Found: " + document.cookie + (localStorage.seen ?? "") + name + ".");
			document.cookie = "script=1"; localStorage.seen = name = "stored"; fetch("/cached"); fetch(%q, {mode: "no-cors"})`, other.URL)), "Set-Cookie", "server=1; HttpOnly"),
		"/cached": Reply(200, "x", "Cache-Control", "max-age=3600"),
	})
	s := start(t, setup{public: []*Site{site, other}, warm: true})
	const visits = 4
	for i, options := range [visits]string{`, "headers": {"X-Key": "secret", "Cookie": "given=1"}`} {
		if doc := s.scrape(site.URL, options); *doc.Markdown != "Found: ." {
			t.Errorf("visit %d: %s", i, *doc.Markdown)
		}
	}
	sent := func(header http.Header) string { return header.Get("X-Key") + header.Get("Cookie") }
	for i, hit := range site.Hits("/") {
		if want := map[int]string{0: "secretgiven=1"}[i]; sent(hit.Header) != want {
			t.Errorf("visit %d sent %q", i, sent(hit.Header))
		}
	}
	if hits := other.Hits("/"); len(hits) != visits || sent(hits[0].Header) != "" || len(site.Hits("/cached")) != visits {
		t.Errorf("the other site got %v, and the cached file %d requests", hits, len(site.Hits("/cached")))
	}
}

func TestOnlyTheRequestThatAsksSkipsCertificatesInChromium(t *testing.T) {
	t.Parallel()
	secure := NewTLS(t, Pages{"/data": Reply(200, "trusted", "Access-Control-Allow-Origin", "*")})
	site := New(t, Pages{"/": App("<main></main>", fmt.Sprintf(`fetch(%q).then((r) => r.text(), () => "refused").then((text) => document.querySelector("main").append(text))`, secure.URL+"/data"))})
	s := start(t, setup{public: []*Site{site, secure}, warm: true})
	for _, skips := range []bool{true, false, true, false} {
		if doc := s.scrape(site.URL, fmt.Sprintf(`, "skipTlsVerification": %t`, skips)); (*doc.Markdown == "trusted") != skips {
			t.Errorf("with skipTlsVerification %t, got %q", skips, *doc.Markdown)
		}
	}
}
