package crawl_test

import (
	"fmt"
	"net/http"
	"sync"
	"testing"

	"github.com/yoink-browser/yoink/browser"
	"github.com/yoink-browser/yoink/crawl"
	. "github.com/yoink-browser/yoink/internal/testsite"
	"github.com/yoink-browser/yoink/load"
)

func TestCrawlsShareABrowserAndNothingElse(t *testing.T) {
	t.Parallel()
	shared, err := browser.New(t.Context(), browser.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer shared.Close()
	pages := Pages{
		"/": By(func(r *http.Request) any {
			who := r.Header.Get("X-Who")
			return Reply(200, App("", `localStorage["`+who+`"] = 1; link("/next")`), "Set-Cookie", who+"=1")
		}),
		"/next": App("", `document.title = document.cookie + " " + Object.keys(localStorage)`),
	}
	// A Site answers a proxy's requests too.
	site, proxy := New(t, pages), New(t, pages)
	var crawls sync.WaitGroup
	for who, via := range map[string]string{"ann": "", "bob": "", "cy": proxy.URL} {
		crawls.Go(func() {
			identity := browser.Identity{Headers: http.Header{"X-Who": {who}}, Proxy: via}
			got := crawlSite(t, site, crawl.Options{Load: load.Options{Render: load.Always, Browser: browser.Options{Shared: shared, Identity: identity}}})
			if next := got.pages["/next"]; next == nil || next.Title != who+"=1 "+who {
				t.Errorf("%s got %+v", who, next)
			}
		})
	}
	crawls.Wait()
	equal(t, "direct requests", len(site.Hits("/next")), 2)
	equal(t, "requests through the proxy", len(proxy.Hits(site.URL+"/next")), 1)
	page, err := shared.Open(t.Context(), site.URL+"/next")
	if err != nil {
		t.Fatal(err)
	}
	content, err := page.Content(t.Context())
	equal(t, "what the browser's owner sees", fmt.Sprintln(content.Title, err), " <nil>\n")
}

// The server answers only once every slot has a request open.
func TestAStartThatRedirectsToAnotherHostKeepsEverySlot(t *testing.T) {
	t.Parallel()
	const slots = 8
	var arrived sync.WaitGroup
	arrived.Add(slots)
	site := NewOther(t, Pages{"/": Links(Numbered("/p/", slots)...), "*": By(func(*http.Request) any {
		arrived.Done()
		arrived.Wait()
		return "page"
	})})
	got := crawlSite(t, New(t, Pages{"/": Redirect(site.URL)}), crawl.Options{Concurrency: slots, Retries: new(0)})
	equal(t, "pages", got.Done-got.Failed, slots+1)
}
