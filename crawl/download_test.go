package crawl_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/extract"
	. "github.com/yoink-browser/yoink/internal/testsite"
)

func filesIn(t *testing.T, dir string) (names []string) {
	t.Helper()
	equal(t, "walking", fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}), nil)
	return names
}

func pdf(body string) http.HandlerFunc { return Reply(200, body, "Content-Type", "application/pdf") }

func TestDownloads(t *testing.T) {
	t.Parallel()
	var tries atomic.Int32
	cdn := NewOther(t, Pages{"/blob": pdf("far")})
	site := New(t, Pages{
		"/":           Reply(200, Links("/a.pdf?v=2", "/cut.pdf", "/far.pdf", "/huge.pdf", "/endless.pdf", "/gone.pdf", "/page.pdf", "/secret.pdf", "/get/7"), "Set-Cookie", "sid=1"),
		"/robots.txt": "User-agent: *\nDisallow: /secret", "/a.pdf": pdf("one"), "/far.pdf": Redirect(cdn.URL + "/blob"), "/page.pdf": "<title>Viewer</title>",
		"/huge.pdf": pdf(strings.Repeat("x", 101)), "/endless.pdf": Drip("application/pdf", 0, strings.Repeat("x", 1000)),
		"/get/7": Reply(200, "a,b", "Content-Type", "text/csv", "Content-Disposition", `attachment; filename="../../x.CSV"`),
		"/cut.pdf": By(func(*http.Request) any {
			if tries.Add(1) == 1 {
				return Reply(200, "wh", "Content-Type", "application/pdf", "Content-Length", "5")
			}
			return pdf("whole")
		}),
	})
	dir := t.TempDir()
	followNothing := func(context.Context, *crawl.Page) error { return nil }
	got := crawlSite(t, site, crawl.Options{Download: []string{"*.pdf", "*/get/*"}, DownloadDir: dir, MaxDownloadSize: 100, Router: crawl.Router{Default: followNothing}})
	got.wantPages(t, "/", "/a.pdf?v=2", "/cut.pdf", "/far.pdf", "/huge.pdf", "/endless.pdf", "/gone.pdf", "/page.pdf", "/get/7")
	for path, want := range map[string]string{"/a.pdf?v=2": "one", "/cut.pdf": "whole", "/far.pdf": "far", "/get/7": "a,b"} {
		file := got.pages[path].File
		if file == nil {
			t.Fatalf("%s = %+v", path, got.pages[path])
		}
		saved, err := os.ReadFile(filepath.Join(dir, file.Path))
		equal(t, path, fmt.Sprint(string(saved), err, file.Size, file.SHA256), fmt.Sprint(want, nil, len(want), fmt.Sprintf("%x", sha256.Sum256([]byte(want)))))
	}
	equal(t, "a file with no extension", filepath.Ext(got.pages["/get/7"].File.Path)+got.pages["/get/7"].File.Type, ".csvtext/csv")
	got.wantError(t, "/huge.pdf", "Options.MaxDownloadSize")
	got.wantError(t, "/endless.pdf", "Options.MaxDownloadSize")
	got.wantError(t, "/gone.pdf", "404")
	equal(t, "a page", got.pages["/page.pdf"].Title, "Viewer")
	equal(t, "files", len(filesIn(t, dir)), 4)
	equal(t, "cookies", site.Hits("/a.pdf?v=2")[0].Header.Get("Cookie")+cdn.Hits("/blob")[0].Header.Get("Cookie"), "sid=1")
}

func TestADownloadMayTakeLongerThanTheTimeout(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/stalls": Drip("application/pdf", 0, "x"), "/slow": http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		for range 30 {
			_, _ = io.WriteString(w, "x")
			w.(http.Flusher).Flush()
			time.Sleep(100 * time.Millisecond)
		}
	})})
	opts := crawl.Options{StartRequests: []*extract.Request{{URL: site.URL + "/slow"}, {URL: site.URL + "/stalls"}}, Download: []string{"*"}, DownloadDir: t.TempDir(), Retries: new(0)}
	opts.Load.Browser.Timeout = 2 * time.Second
	got := crawlSite(t, site, opts)
	if file := got.pages["/slow"].File; file == nil || file.Size != 30 {
		t.Errorf("got %+v", got.pages["/slow"])
	}
	got.wantError(t, "/stalls", "the server sent nothing for 2s")
}
