package crawl_test

import (
	"net/http"
	"testing"

	"github.com/yoink-browser/yoink/crawl"
	. "github.com/yoink-browser/yoink/internal/testsite"
	"github.com/yoink-browser/yoink/load"
)

func TestLinksThatActGetNoRequest(t *testing.T) {
	inEachMode(t, func(t *testing.T, mode load.Options) {
		site := New(t, Pages{
			"/": `<a href=/notes/1 data-method=delete>Destroy</a> <a href=/notes/1>Show</a> <a href=/a data-confirm=Sure>Go</a>
				<a href=/b><i class="fa fa-trash"></i></a> <a href=/c aria-label="Delete note">Go</a> <a href=/hop>Hop</a>
				<a href=/d.pdf onclick="return confirm('This uses a credit')">Get</a> <a href=/docs/delete.html>DELETE</a>`,
			"/hop":         Redirect("/e?csrf=5f2c91ab"),
			"/sitemap.xml": Reply(200, "<urlset><url><loc>/notes/2/delete</loc></url></urlset>", "Content-Type", "text/xml"),
			"/robots.txt":  Reply(404, ""), "*": "leaf",
		})
		opts := crawl.Options{Load: mode, Sitemap: true, Download: []string{"*.pdf"}, DownloadDir: t.TempDir()}
		opts.Load.Browser.Identity.Headers = http.Header{"X-Forwarded-User": {"ann"}}
		got := crawlSite(t, site, opts)
		got.wantPages(t, "/", "/notes/1", "/hop", "/docs/delete.html")
		equal(t, "actions", got.Dropped["action"], 7)
		for _, path := range []string{"/a", "/b", "/c", "/d.pdf", "/e", "/notes/2/delete"} {
			equal(t, "requests for "+path, len(site.Hits(path)), 0)
		}
		opts.AllowActions = []string{"*/a", "*/delete"}
		crawlSite(t, site, opts).wantPages(t, "/", "/notes/1", "/hop", "/docs/delete.html", "/a", "/notes/2/delete")
	})
}
