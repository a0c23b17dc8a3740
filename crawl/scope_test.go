package crawl_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/crawl"
	. "github.com/yoink-browser/yoink/internal/testsite"
	"github.com/yoink-browser/yoink/load"
)

func TestRedirectsAreJudgedBeforeTheyAreFollowed(t *testing.T) {
	inEachMode(t, func(t *testing.T, mode load.Options) {
		other := NewOther(t, Pages{"*": "outside"})
		site := New(t, Pages{
			"/": Links("/in", "/out", "/script"), "/in": Redirect("/end"), "/end": "end",
			"/out": Redirect(other.URL), "/script": App("", `location.href = "`+other.URL+`"`),
		})
		got := crawlSite(t, site, crawl.Options{Load: mode})
		got.wantPages(t, "/", "/in", "/out", "/script")
		equal(t, "final URL", got.pages["/in"].FinalURL, site.URL+"/end")
		got.wantError(t, "/out", "out of scope")
		if mode.Render != "never" {
			got.wantError(t, "/script", "out of scope")
		}
		equal(t, "requests outside", len(other.Hits("")), 0)
	})
}

func TestAStartsRedirectMovesTheScope(t *testing.T) {
	site := New(t, Pages{})
	other := NewOther(t, Pages{"/": Links("/a", site.URL+"/back"), "/a": "a"})
	site.Add(Pages{"/": Redirect(other.URL)})
	crawlSite(t, site, crawl.Options{}).wantPages(t, "/", other.URL+"/a")
}

func TestDepth(t *testing.T) {
	site := New(t, Pages{"/": Links("/1"), "/1": Links("/2"), "/2": Links("/3")})
	crawlSite(t, site, crawl.Options{MaxDepth: new(0)}).wantPages(t, "/")
	got := crawlSite(t, site, crawl.Options{MaxDepth: new(2)})
	got.wantPages(t, "/", "/1", "/2")
	equal(t, "too deep", got.Dropped["depth"], 1)
}

func TestMaxPagesIsExact(t *testing.T) {
	site := New(t, Pages{"*": Links(Numbered("/", 50)...)})
	equal(t, "records", len(crawlSite(t, site, crawl.Options{MaxPages: 13, Concurrency: 8, IgnoreRobots: true}).pages), 13)
	equal(t, "requests", len(site.Hits("")), 13)
}

func TestTraps(t *testing.T) {
	site := New(t, Pages{"/": Links("/a/", "/"+strings.Repeat("x", 2048)), "*": Links("a/")})
	got := crawlSite(t, site, crawl.Options{})
	equal(t, "records", len(got.pages), 11)
	equal(t, "traps", got.Dropped["trap"], 2)
}

func TestLogoutIsAvoidedOnlyWithALogin(t *testing.T) {
	site := New(t, Pages{"/": Links("/logout", "/blog-outline") + `<a href="/bye">Sign out</a>`, "*": "leaf"})
	var opts crawl.Options
	crawlSite(t, site, opts).wantPages(t, "/", "/logout", "/blog-outline", "/bye")
	opts.Load.Browser.Identity.Headers = http.Header{"Authorization": {"Bearer x"}}
	crawlSite(t, site, opts).wantPages(t, "/", "/blog-outline")
	opts = crawl.Options{StartURLs: []string{strings.Replace(site.URL, "//", "//ann:secret@", 1)}}
	crawlSite(t, site, opts).wantPages(t, "/", "/blog-outline")
}

func TestOnlyGoodHTMLIsFollowed(t *testing.T) {
	inEachMode(t, func(t *testing.T, mode load.Options) {
		site := New(t, Pages{
			"/": Links("/endless.zip", "/empty", "/gone"), "/endless.zip": Drip("application/zip", 0, strings.Repeat("PK", 2048)),
			"/empty": Reply(204, ""), "/gone": Reply(404, Links("/unseen")),
		})
		got := crawlSite(t, site, crawl.Options{Load: mode})
		got.wantPages(t, "/", "/endless.zip", "/empty", "/gone")
		for path, status := range map[string]int{"/endless.zip": 200, "/empty": 204, "/gone": 404} {
			equal(t, path, got.pages[path].StatusCode, status)
		}
		equal(t, "failed", got.Failed, 1)
	})
}

// The site is its own proxy, so the public name and the private addresses all end at it.
func TestAPublicSiteCannotLeadToPrivateAddresses(t *testing.T) {
	inEachMode(t, func(t *testing.T, mode load.Options) {
		const public = "http://shop.example"
		inside := New(t, Pages{})
		byName := strings.Replace(inside.URL, "127.0.0.1", "localhost", 1)
		proxy := New(t, Pages{
			public + "/":      Links(inside.URL+"/link", byName+"/name", "/moved") + `<iframe src="` + inside.URL + `/frame"></iframe>`,
			public + "/moved": Redirect(inside.URL + "/redirect"),
		})
		mode.Browser.Identity.Proxy = proxy.URL
		opts := crawl.Options{StartURLs: []string{public}, Strategy: "all", Load: mode}
		got := crawlSite(t, proxy, opts)
		got.wantPages(t, public+"/", public+"/moved")
		equal(t, "private", got.Dropped["private"], 3)
		for _, hit := range append(proxy.Hits(""), inside.Hits("")...) {
			if strings.HasPrefix(hit.Path, inside.URL) || strings.HasPrefix(hit.Path, byName) || strings.HasPrefix(hit.Path, "/") {
				t.Errorf("%s was requested", hit.Path)
			}
		}
		opts.AllowPrivate = true
		crawlSite(t, proxy, opts).wantPages(t, public+"/", public+"/moved", inside.URL+"/link", byName+"/name")
	})
}
