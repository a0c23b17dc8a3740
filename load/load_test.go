package load_test

import (
	"bytes"
	"compress/gzip"
	"net/http"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/yoink-browser/yoink/browser"
	"github.com/yoink-browser/yoink/extract"
	. "github.com/yoink-browser/yoink/internal/testsite"
	"github.com/yoink-browser/yoink/load"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m, Unending...) }

var noBrowser = load.Options{Browser: browser.Options{Path: "/no/such/browser"}}

func newLoader(t *testing.T, opts load.Options) *load.Loader {
	t.Helper()
	loader, err := load.New(opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = loader.Close() })
	return loader
}

func mustLoad(t *testing.T, loader *load.Loader, url string) *load.Page {
	t.Helper()
	page, err := loader.Load(t.Context(), &extract.Request{URL: url})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = page.Close() })
	return page
}

func wantLinks(t *testing.T, page *load.Page, opts extract.Options, site *Site, want ...string) {
	t.Helper()
	requests, err := extract.Links(t.Context(), page, opts)
	var got []string
	for _, request := range requests {
		got = append(got, site.Short(request.URL)...)
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("links = %v, %v; want %v", got, err, want)
	}
}

func TestBrowserIsUsedOnlyWhereSomethingRuns(t *testing.T) {
	t.Parallel()
	loader := newLoader(t, load.Options{})
	for markup, want := range map[string]string{
		`<script type="application/ld+json">{}</script><button onclick="go()">`: "http",
		`<script></script>`:                                "load",
		`<body onload="go()">`:                             "load",
		`<svg><script></script>`:                           "load",
		`<iframe srcdoc=x></iframe>`:                       "load",
		`<p><template shadowrootmode=open></template></p>`: "load",
		strings.Repeat("<b>", 600):                         "load",
	} {
		site := New(t, Pages{"/": Redirect("/x/"), "/x/": Links("a") + markup})
		page := mustLoad(t, loader, site.URL)
		wantLinks(t, page, extract.Options{}, site, "/x/a")
		if page.Rendered() != want || len(site.Hits("/x/")) != 1 {
			t.Errorf("%.60s: rendered %q after %d requests, want %q after 1", markup, page.Rendered(), len(site.Hits("/x/")), want)
		}
	}
}

func TestBothWaysReadTheSameContent(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": `<title> A
		title </title><meta name=Description content=" Bright "><meta property=og:type content=shop><meta name=robots content=all>
		<style>p {}</style><h1>Lamp</h1><p>Re<b>ad</b>&nbsp;this<br>now</p><noscript>No</noscript><template>No</template><svg><title>No</title></svg>`})
	for _, render := range []load.Render{load.Never, load.Always} {
		got, err := mustLoad(t, newLoader(t, load.Options{Render: render}), site.URL).Content(t.Context())
		if err != nil || got.Title != "A title" || got.Text != "Lamp Read this now" || len(got.Metadata) != 2 || got.Metadata["description"] != "Bright" {
			t.Errorf("%s: content = %+v, %v", render, got, err)
		}
	}
}

func TestSavedPageOpensInertForASelectorThatNeedsABrowser(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"*": "reached"})
	markup := `<meta http-equiv=refresh content="0; url=` + site.URL + `/refresh"><link rel=stylesheet href=` + site.URL + `/css>
		<img src=` + site.URL + `/img><iframe src=` + site.URL + `/frame></iframe><a lang=de href=/kept>x</a><script>document.body.innerHTML = ""</script>`
	page, err := newLoader(t, load.Options{}).Saved(strings.NewReader(markup))
	if err != nil {
		t.Fatal(err)
	}
	wantLinks(t, page, extract.Options{Selector: "a:lang(de)", BaseURL: site.URL}, site, "/kept")
	if hits := site.Hits(""); len(hits) > 0 {
		t.Errorf("the page asked for %s", hits[0].Path)
	}
}

func TestVisibleLoadsAScriptlessPageWithItsStyles(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": `<link rel=stylesheet href=/s.css>` + Links("/hidden", "/shown"), "/s.css": Reply(200, "a:first-child {display: none}", "Content-Type", "text/css")})
	wantLinks(t, mustLoad(t, newLoader(t, load.Options{}), site.URL), extract.Options{Selector: "a:visible"}, site, "/shown")
}

func TestASiteThatTurnsPlainHTTPAwayStaysInTheBrowser(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"*": By(func(r *http.Request) any {
		if r.Header.Get("Sec-Fetch-Mode") == "" {
			return Reply(http.StatusForbidden, "no")
		}
		return Links("/in")
	})})
	loader := newLoader(t, load.Options{})
	wantLinks(t, mustLoad(t, loader, site.URL+"/first"), extract.Options{}, site, "/in")
	wantLinks(t, mustLoad(t, loader, site.URL+"/second"), extract.Options{}, site, "/in")
	if first, second := len(site.Hits("/first")), len(site.Hits("/second")); first != 2 || second != 1 {
		t.Errorf("requests = %d and %d, want 2 and 1", first, second)
	}
	if got := mustLoad(t, newLoader(t, noBrowser), site.URL).StatusCode(); got != http.StatusForbidden {
		t.Errorf("with no browser the status is %d", got)
	}
}

func TestSizeLimitCountsDecodedBytes(t *testing.T) {
	t.Parallel()
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	if _, err := writer.Write(bytes.Repeat([]byte("<p>x"), 1<<19)); err != nil || writer.Close() != nil {
		t.Fatal(err)
	}
	site := New(t, Pages{"/": Reply(200, packed.String(), "Content-Encoding", "gzip")})
	for _, render := range []load.Render{load.Auto, load.Always} {
		_, err := newLoader(t, load.Options{Render: render, MaxPageSize: 100_000}).Load(t.Context(), &extract.Request{URL: site.URL})
		if err == nil || !strings.Contains(err.Error(), "Options.MaxPageSize") {
			t.Errorf("%s: err = %v", render, err)
		}
	}
}

func TestCookiesPassBetweenBothWays(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{
		"/set":    Reply(200, "plain", "Set-Cookie", `old={"a":1}`),
		"/script": App("", `link("/" + document.cookie.length); document.cookie = "old=; max-age=0"; document.cookie = "new=2"`),
		"/check":  "plain",
	})
	loader := newLoader(t, load.Options{})
	mustLoad(t, loader, site.URL+"/set")
	page := mustLoad(t, loader, site.URL+"/script")
	wantLinks(t, page, extract.Options{}, site, "/11")
	_ = page.Close()
	mustLoad(t, loader, site.URL+"/check")
	if got := site.Hits("/check")[0].Header.Get("Cookie"); got != "new=2" {
		t.Errorf("Cookie = %q, want new=2", got)
	}
}
