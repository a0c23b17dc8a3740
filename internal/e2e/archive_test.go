package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/internal/testsite"
)

func TestLongAReplayOfEachAppGivesTheCrawlsRecords(t *testing.T) {
	for _, a := range slices.Concat(linkedApps, otherApps) {
		t.Run(a.name, func(t *testing.T) {
			t.Parallel()
			s, archive := a.serve(t), filepath.Join(t.TempDir(), "site.wacz")
			args := append([]string{s.start, "--markdown"}, a.flags...)
			live, _ := crawl(t, append(args, "--archive", archive)...)
			checkPages(t, s, live)
			replayed, _ := crawl(t, append(args, "--replay", archive)...)
			samePages(t, "the replay against the crawl", replayed, live)
		})
	}
}

const demoURL = "https://books.example"

func archiveTheDemo(t *testing.T, path string) map[string]page {
	t.Helper()
	pages, _ := crawl(t, checkout.Path("testdata/demo"), "--base-url", demoURL, "--archive", path)
	return pages
}

func TestWarcioIndexesEveryPage(t *testing.T) {
	t.Parallel()
	archive := filepath.Join(t.TempDir(), "demo.warc.gz")
	pages := archiveTheDemo(t, archive)
	index := string(output(t, "node", checkout.Path("testdata/apps/node_modules/.bin/warcio"), "cdx-index", "--format", "json", archive))
	for _, url := range append(urlsOf(pages), demoURL+"/api/books.json") {
		if !strings.Contains(index, fmt.Sprintf(`"url":%q`, url)) {
			t.Errorf("the index lacks %s:\n%s", url, index)
		}
	}
}

func TestReplayWebPageShowsTheRoutes(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	pages := archiveTheDemo(t, filepath.Join(dir, "demo.wacz"))
	// Its two bundles are all that is needed, and an install would also bring a desktop app's libraries.
	packed := output(t, "npm", "pack", "replaywebpage@2.5.3", "--silent", "--prefer-offline", "--pack-destination", dir)
	output(t, "tar", "-xzf", filepath.Join(dir, strings.TrimSpace(string(packed))), "-C", dir, "package/ui.js", "package/sw.js")
	writeFile(t, filepath.Join(dir, "index.html"), `<script src="/package/ui.js"></script><body style="margin: 0; height: 100vh"><script>
		document.write('<replay-web-page source="/demo.wacz" replayBase="/package/" url="' + location.hash.slice(1) + '"></replay-web-page>')</script>`)
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer server.Close()

	urls := prefixed(demoURL, "/", "/books/3", "/about")
	shown := output(t, "node", append([]string{checkout.Path("testdata/apps/replayweb.js"), server.URL, browserPath}, urls...)...)
	var want string
	for _, url := range urls {
		want += strings.TrimSuffix(pages[url].Title, " · Marginalia") + "\n"
	}
	if string(shown) != want {
		t.Errorf("the headings are %q, want %q", shown, want)
	}
}

func TestAnArchiveFromWgetReplays(t *testing.T) {
	t.Parallel()
	site, dir := testsite.New(t, testsite.Pages{
		"/": `<title>Front</title><script src="/app.js"></script>` + testsite.Links("/old"), "/old": testsite.Redirect("/new"),
		"/app.js": testsite.Script(`document.title += " page"`), "/new": "<title>New</title>",
	}), t.TempDir()
	output(t, "wget", "--no-proxy", "--recursive", "--page-requisites", "-P", dir, "--warc-file", filepath.Join(dir, "site"), site.URL)
	live, _ := crawl(t, site.URL)
	asked := len(site.Hits(""))
	replayed, _ := crawl(t, site.URL, "--replay", filepath.Join(dir, "site.warc.gz"))
	samePages(t, "the replay against the crawl", replayed, live)
	if title := replayed[site.URL+"/"].Title; title != "Front page" || len(site.Hits("")) != asked {
		t.Errorf("the title is %q, after %d requests", title, len(site.Hits(""))-asked)
	}
}
