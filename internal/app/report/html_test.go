package report

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/yoink-browser/yoink/browser"
	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/selectors"
)

func open(t *testing.T, html string) *browser.Page {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" && r.URL.Path != "/favicon.ico" {
			t.Errorf("the report asked for %s", r.URL)
		}
		_, _ = io.WriteString(w, html)
	}))
	t.Cleanup(server.Close)
	b, err := browser.New(t.Context(), browser.Options{})
	check(t, err)
	t.Cleanup(func() { check(t, b.Close()) })
	page, err := b.Open(t.Context(), server.URL)
	check(t, err)
	return page
}

// expect compares an attribute of the selector's matches, or their text if attribute is empty.
func expect(t *testing.T, page *browser.Page, source, attribute string, want ...string) {
	t.Helper()
	selector, err := selectors.Parse(source)
	check(t, err)
	var got []string
	for match, err := range page.Matches(t.Context(), selector, attribute) {
		check(t, err)
		got = append(got, match.Value)
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %q, want %q", source, got, want)
	}
}

func TestReportInChromium(t *testing.T) {
	page := open(t, written(t, gather(t, shop(), nil).WriteHTML))
	expect(t, page, "#headline dd", "", "7", "2", "1", "4", "3")
	expect(t, page, "#Status th", "", "200", "404", "no response")
	expect(t, page, "#Depth .count", "", "1", "3", "3")
	expect(t, page, "#failures h3 a", "href", site+"/books/7", site+"/search?q=maps")
	expect(t, page, "article >> nth=0 >> li a", "href", site+"/", site+"/books/")
	expect(t, page, "article >> nth=1 >> li a", "href", site+"/books/")
	expect(t, page, "#site .step", "", site, "/account", "#/orders", "/open", "/books", "/2", "/7", "/10", "/search", "?q=maps")
	expect(t, page, "#dropped th", "", "strategy", "scheme")
	expect(t, page, "#dropped a", "href", "https://social.example/")

	display, err := chromedp.Run(page.Tab(), chromedp.Evaluate[string](`getComputedStyle(document.querySelector("main")).display`))
	if display != "grid" {
		t.Errorf("the content security policy blocks the style: display is %q, %v", display, err)
	}
}

func TestPageTextStaysTextInChromium(t *testing.T) {
	const markup = `</title></summary><img src=/x><script>document.title="ran"</script>`
	const secret = "https://ann:hunter2@shop.example/"
	stats := gather(t, []*crawl.Record{
		{URL: secret, StatusCode: 200, Title: markup, Label: markup + "\x1b[2J", Links: []string{secret + "gone"},
			Dropped: []crawl.DroppedLink{{URL: "javascript:alert(1)", Reason: markup}, {URL: secret + "?password=hunter2", Reason: "scheme"}}},
		{URL: secret + "gone", Error: secret + markup},
		{URL: "javascript:alert(1)//" + markup, Error: markup, Source: "data:text/html," + markup},
	}, nil)
	html := written(t, stats.WriteHTML)
	if all := html + written(t, stats.WriteText); strings.Contains(all, "hunter2") || strings.Contains(all, "\x1b") {
		t.Error("a password or an escape sequence shows")
	}
	page := open(t, html)
	expect(t, page, "script, img, a:not([href^='https://shop.example/'])", "")
	expect(t, page, "#site bdi >> text=img", "", markup)
	content, err := page.Content(t.Context())
	check(t, err)
	if content.Title != "Crawl report: https://ann:xxxxx@shop.example/" {
		t.Errorf("the title is %q", content.Title)
	}
}
