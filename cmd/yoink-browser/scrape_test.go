package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/yoink-browser/yoink/internal/testsite"
)

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestScrapeWritesEveryKindOfTargetInOrder(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/slow": After(200*time.Millisecond, "<h1>Slow</h1>"+Links("/next")), "/fast": "<h1>Fast</h1>"})
	app := filepath.Dir(WriteFile(t, "index.html", "<h1>Folder</h1>"))
	got := shell{stdin: `<h1><a href="a">Piped</a></h1>`}.call(t, "scrape", "--base-url", "https://e.test/", "--columns", "data.name,markdown,error", "--field", "name=h1",
		site.URL+"/slow", site.URL+"/gone", WriteFile(t, "saved.html", "<h1>Saved</h1>"), "-", app, site.URL+"/fast", "missing.html").want(t, 1, "7 pages", "2 failed")
	wantText(t, strings.ReplaceAll(got.stdout, site.URL, ""), "name,markdown,error\nSlow,\"# Slow\n\n[link](/next)\",\n,,HTTP 404 Not Found\nSaved,# Saved,\n"+
		"Piped,# [Piped](https://e.test/a),\nFolder,# Folder,\nFast,# Fast,\n,,\"no such file or directory; for a site, start with https://\"\n")
	if hits := site.Hits("/next"); len(hits) > 0 {
		t.Error("a link was followed")
	}
}

func TestScrapeTakesARoute(t *testing.T) {
	t.Parallel()
	job := WriteFile(t, "job.yaml", "fields: {name: h1}\nroutes:\n  item: {content: p, fields: {price: {selector: p, type: number}}}\n")
	got := shell{stdin: "<h1>Pot</h1><p>$5</p>"}.call(t, "scrape", "--config", job, "--route", "item", "-f", "markdown", "--field", "sku=.sku", "-").
		want(t, 0, `the field "sku" matched on no page`)
	wantText(t, got.stdout, "---\nurl: \"-\"\ndata: {\"name\":\"Pot\",\"price\":5,\"sku\":null}\n---\n\n$5\n")
}

func TestContentFlagsAreChecked(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{})
	login := WriteFile(t, "job.yaml", "login: {url: "+site.URL+", until: b, steps: {fill: input, with: '${SECRET}'}}")
	for want, args := range map[string][]string{
		"is not NAME=SELECTOR":              {"--field", "a[href=x]"},
		"--field a is given twice":          {"--field", "a=b", "--field", "a=c"},
		"--without: selector":               {"--without", "a["},
		"--columns needs the format csv":    {"--columns", "url", "-f", "json"},
		"is a folder, which takes Markdown": {"-o", t.TempDir() + "/", "-f", "csv"},
		"needs the variable SECRET":         {"--config", login},
	} {
		for _, command := range []string{"scrape", "crawl"} {
			call(t, append([]string{command, site.URL}, args...)...).want(t, 2, want)
		}
	}
	if hits := site.Hits(""); len(hits) > 0 {
		t.Errorf("requests were made: %v", hits)
	}
}

func TestMarkdownIsKeptOnlyIfItWasAskedFor(t *testing.T) {
	t.Parallel()
	site, dir := New(t, Pages{"/": "<h1>Home</h1>"}), t.TempDir()
	plain, full := filepath.Join(dir, "plain.db"), filepath.Join(dir, "full.db")
	call(t, "crawl", site.URL, "--checkpoint", plain).want(t, 0)
	call(t, "export", plain, "-f", "markdown").want(t, 0, "no page has Markdown")
	call(t, "crawl", site.URL, "--checkpoint", plain, "--resume", "-f", "markdown").want(t, 2, "--markdown was false and is now true")
	call(t, "crawl", site.URL, "--checkpoint", full, "--markdown").want(t, 0)
	call(t, "export", full, "-o", filepath.Join(dir, "all.md")).want(t, 0)
	wantText(t, readFile(t, filepath.Join(dir, "all.md")), "---\nurl: \""+site.URL+"/\"\n---\n\n# Home\n")
}

func TestAResumeLeavesNoPartialFile(t *testing.T) {
	t.Parallel()
	site, dir := New(t, Pages{"/": Links("/a.pdf"), "/a.pdf": Drip("application/pdf", 0, "%PDF half")}), t.TempDir()
	args := []string{"crawl", site.URL, "--checkpoint", filepath.Join(t.TempDir(), "job.db"), "--resume", "--download", "*.pdf", "--download-dir", dir}
	files := func() []string {
		found, err := filepath.Glob(filepath.Join(dir, "*", "*"))
		must(t, err)
		return found
	}
	first := subprocess(t, args...)
	must(t, first.Start())
	await(t, "the download to begin", func() bool { return len(files()) > 0 })
	must(t, first.Process.Kill())
	_ = first.Wait() // it was killed
	site.Add(Pages{"/a.pdf": Reply(200, "%PDF whole", "Content-Type", "application/pdf")})
	saved := filepath.Join(dir, parseRecords(t, call(t, args...).want(t, 0).stdout)[1].File.Path)
	wantText(t, strings.Join(files(), " "), saved)
	wantText(t, readFile(t, saved), "%PDF whole")
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("the folder has %v", entries)
	}
}

func TestProductIsAKeyOfAJobAndOfItsRoutes(t *testing.T) {
	t.Parallel()
	page := shell{stdin: "<h1>Kettle</h1><p>£59<p>SKU: K-204<p><button>Add to basket</button>"}
	for job, route := range map[string]string{"product: true\nroutes: {default: {}}": "default", "routes: {item: {product: true}}": "item"} {
		got := page.call(t, "scrape", "--config", WriteFile(t, "job.yaml", job), "--route", route, "--columns", "product.price,product.sku", "-")
		wantText(t, got.want(t, 0).stdout, "product.price,product.sku\n59,K-204\n")
	}
}
