package browser_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/yoink-browser/yoink/browser"
	. "github.com/yoink-browser/yoink/internal/testsite"
)

func TestABadPageFailsAlone(t *testing.T) {
	t.Parallel()
	b := start(t, browser.Options{Timeout: 6 * time.Second})
	for says, page := range map[string]any{
		"keep the page busy": App("", "for (;;);"),
		"did not answer":     Never,
		"no answer came":     App("", `get("/stall")`),
		"the page loops":     App("", "location.reload()"),
		"redirects":          Redirect("/bad"),
	} {
		site := New(t, Pages{"/bad": page, "/stall": Never, "/": App("", `link("/good")`)})
		if _, err := b.Open(t.Context(), site.URL+"/bad"); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("err = %v, want %q", err, says)
		}
		_ = wantLinks(t, b, site, "/good").Close()
	}
}

func TestAPageLeavesNothingForTheNext(t *testing.T) {
	t.Parallel()
	b := start(t, browser.Options{Timeout: 6 * time.Second})
	for _, script := range []string{`name = "/left"`, `onpagehide = () => { for (;;); }`, `onbeforeunload = (e) => e.preventDefault()`} {
		site := New(t, Pages{"/before": App("", script), "/": App("", `link(name || "/clean")`)})
		_ = open(t, b, site.URL+"/before").Close()
		_ = wantLinks(t, b, site, "/clean").Close()
	}
}

func TestEachFragmentIsLoadedAnew(t *testing.T) {
	t.Parallel()
	b, site := start(t, browser.Options{}), New(t, Pages{"/": App("", `document.title = location.hash`)})
	for _, route := range []string{"#/a", "#/b", "#/b"} {
		page := open(t, b, site.URL+"/"+route)
		if content, err := page.Content(t.Context()); err != nil || content.Title != route {
			t.Errorf("title = %q, %v; want %q", content.Title, err, route)
		}
		_ = page.Close()
	}
}

func TestStatuses(t *testing.T) {
	t.Parallel()
	for status, page := range map[int]any{
		http.StatusOK:        Drip("application/pdf", 0, "%PDF"),
		http.StatusNoContent: Reply(http.StatusNoContent, ""),
		http.StatusNotFound:  Reply(http.StatusNotFound, ""),
		http.StatusGone:      Reply(http.StatusGone, "gone"),
	} {
		if got := wantLinks(t, shared, New(t, Pages{"/": page})).StatusCode(); got != status {
			t.Errorf("status = %d, want %d", got, status)
		}
	}
}

func TestAPageCannotReachLocalFiles(t *testing.T) {
	t.Parallel()
	file := "file://" + WriteFile(t, "secret.html", Links("http://secret.test/"))
	wantLinks(t, shared, New(t, Pages{"/": App(`<iframe src="`+file+`"></iframe>`, `get("`+file+`").then(link, () => link("/refused")); location = "`+file+`"`)}), "/refused")
	for _, url := range []string{file, New(t, Pages{"/": Redirect(file)}).URL} {
		if page, err := shared.Open(t.Context(), url); err == nil {
			t.Errorf("%s opened as %s", url, page.URL())
		}
	}
}

func TestTabRunsChromedpActions(t *testing.T) {
	t.Parallel()
	page := open(t, shared, New(t, Pages{"/": App("<h1>Hello</h1>", "")}).URL)
	if text, err := chromedp.Run(page.Tab(), chromedp.Text(chromedp.CSS("h1"))); err != nil || text != "Hello" {
		t.Errorf("text = %q, %v", text, err)
	}
}

func TestBadOptions(t *testing.T) {
	t.Parallel()
	for says, opts := range map[string]browser.Options{
		"install":          {Path: "/no/such/browser"},
		"Options.WaitFor":  {WaitFor: "a["},
		"must start with":  {Args: []string{"lang=de"}},
		"http://host:9222": {RemoteURL: "chromium:9222"},
		"socks5":           {Identity: browser.Identity{Proxy: "ftp://user:secret@host"}},
	} {
		if _, err := browser.New(t.Context(), opts); err == nil || !strings.Contains(err.Error(), says) || strings.Contains(err.Error(), "secret") {
			t.Errorf("err = %v, want %q and no secret", err, says)
		}
	}
}

func TestStorageReachesEveryTab(t *testing.T) {
	t.Parallel()
	b, site := start(t, browser.Options{}), New(t, Pages{
		"/set":    App("", `sessionStorage.token = "/a"; localStorage.setItem("currency", "/b")`),
		"/renew":  App("", `sessionStorage.token = "/c"`),
		"/forget": App("", `sessionStorage.clear()`),
		"/":       App("", `link(sessionStorage.token ?? "/none"); link(localStorage.currency)`),
	})
	// Each of these keeps its tab, so that the next page gets another.
	for _, c := range [][2]string{{"/set", "/a"}, {"/renew", "/c"}, {"/forget", "/none"}} {
		writer := open(t, b, site.URL+c[0])
		_ = wantLinks(t, b, site, c[1], "/b").Close()
		defer writer.Close()
	}
}
