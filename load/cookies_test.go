package load_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/crawl"
	. "github.com/yoink-browser/yoink/internal/testsite"
	"github.com/yoink-browser/yoink/load"
)

// Chromium is the judge of what plain HTTP should send back.
func TestPlainHTTPKeepsTheCookiesThatChromiumKeeps(t *testing.T) {
	t.Parallel()
	attributes := []string{
		"", "Path=/a%20b", "Path=/a b", "Path=/a%20b/c", "Secure", "SameSite=None", "Secure; SameSite=None; Partitioned", "Partitioned", "Max-Age=-1", "Max-Age=01000",
		"Expires=Thu, 01-Jan-70 00:00:01 GMT", "Expires=Sunday, 06-Nov-94 08:49:37 GMT", "Expires=Sun Nov  6 08:49:37 1994", "Expires=Tue, 1 Jan 69 0:0:0 +0100",
		"Expires=1 January 2001 10:00:00", "Expires=never", "Expires=Thu, 01 Jan 1970", "Max-Age=100; Expires=Thu, 01 Jan 1970 00:00:00 GMT", "Domain=example.com",
	}
	lines := []string{"__Secure-a=1", "__Host-a=1; Secure", "__Host-b=1; Secure; Path=/", "big=" + strings.Repeat("x", 4096)}
	for i, attribute := range attributes {
		lines = append(lines, fmt.Sprintf("c%d=1; %s", i, attribute))
	}
	sent := func(render load.Render) []string {
		site := New(t, Pages{"/a b/next": "next", "/a b/": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header()["Set-Cookie"] = lines
			Serve(w, r, Redirect("/a%20b/next"))
		})})
		crawler, err := crawl.New(t.Context(), crawl.Options{StartURLs: []string{site.URL + "/a%20b/"}, Load: load.Options{Render: render}})
		if err != nil {
			t.Fatal(err)
		}
		defer crawler.Close()
		if err := crawler.Run(t.Context(), nil); err != nil {
			t.Fatal(err)
		}
		return slices.Sorted(strings.SplitSeq(site.Hits("/a%20b/next")[0].Header.Get("Cookie"), "; "))
	}
	if got, want := sent(load.Never), sent(load.Always); !slices.Equal(got, want) || len(want) < 5 {
		t.Errorf("plain HTTP sent\n%.20q, and Chromium\n%.20q", got, want)
	}
}
