package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/yoink-browser/yoink/internal/testsite"
)

func TestAMisspeltFlagGetsTheNearest(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		"crawl --max-page=3": "did you mean --max-pages?", "crawl --dpeth 2": "did you mean --depth?", "crawl --max-depth 2": "did you mean --depth?",
		"extract --wait a": "did you mean --wait-for?", "stats --quite": "did you mean --quiet?", "extract --sitemap": "belongs to check, crawl",
		"crawl --nonsense": "--nonsense\n",
	} {
		call(t, strings.Fields(line)...).want(t, exitUsage, want)
	}
}

func TestSlipsInRoutesAreNamed(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": `<h1>Shop</h1>` + Links("/a", "/b"), "/a": `<b class="price">9</b>`, "/b": "sold out"})
	crawl := func(label, field string, args ...string) ending {
		job := fmt.Sprintf("routes: {default: {follow: [{label: %s}], fields: {name: h1}}, product: {fields: {cost: %s}}}", label, field)
		return call(t, append(args, "crawl", site.URL, "--render=never", "--config", WriteFile(t, "job.yaml", job))...)
	}
	crawl("prodcut", ".price").want(t, exitUsage, `"prodcut" names no route`, `did you mean "product"`)
	crawl("product", ".cots").want(t, 0, `the field "cost" of the route "product" matched on no page`)
	crawl("product", ".price", `--transform=r => ({...r, label: "item"})`).want(t, 0, `"item" has no route`, `no page had the label "product"`)
	for _, sound := range []ending{crawl("product", ".price"), call(t, "crawl", site.URL, "--render=never", "--label", "tag")} {
		if strings.Contains(sound.want(t, 0).stderr, "warning") {
			t.Errorf("a sound job got %s", sound.stderr)
		}
	}
}

func TestAnUnknownExtensionIsRefused(t *testing.T) {
	t.Parallel()
	page, dir := WriteFile(t, "page.html", Links("https://a.example/")), t.TempDir()
	for line, want := range map[string]bool{"a.xlsx": true, "a.cvs": true, "a.txt -f urls": false, "a.JSONL": false, "a.ndjson": false, "links": false} {
		args := strings.Fields(line)
		got := call(t, append([]string{"extract", page, "-o", filepath.Join(dir, args[0])}, args[1:]...)...)
		got.want(t, map[bool]int{true: exitUsage}[want])
		if strings.Contains(got.stderr, "names no format") != want {
			t.Errorf("-o %s printed %s", line, got.stderr)
		}
	}
}

func TestScrapeRefusesWhatCouldHaveNoEffect(t *testing.T) {
	t.Parallel()
	page := WriteFile(t, "page.html", "<h1>Tea</h1>")
	call(t, "scrape", page, "--explore").want(t, exitUsage, "it belongs to check, crawl, extract")
	call(t, "scrape", page, "--field", "name=h1", "--columns", "data.nmae", "-f", "csv").want(t, exitUsage, `there is no field "nmae"`)
	// One job file serves every command.
	call(t, "scrape", page, "--config", WriteFile(t, "job.yaml", "explore: true")).want(t, 0)
}

func TestStrictFailsARunWithAFailedPage(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": Links("/gone"), "/whole": "end"})
	args := []string{"crawl", site.URL, "-f", "urls", "--checkpoint", filepath.Join(t.TempDir(), "job.db"), "--resume"}
	call(t, args...).want(t, 0)
	call(t, append(args, "--strict")...).want(t, exitFailed, "--strict: 1 page failed").wantLines(t, site.URL+"/", site.URL+"/gone")
	call(t, "crawl", site.URL+"/whole", "--strict").want(t, 0)
}

func TestStrictFailsARunWithAnIncompletePage(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": App(Links("/"), `fetch("`+NewOther(t, Pages{"*": Never}).URL+`/data")`)})
	for _, args := range [][]string{{"extract"}, {"crawl", "--retries=0"}} {
		t.Run(args[0], func(t *testing.T) {
			t.Parallel()
			got := call(t, append(args, site.URL, "--strict")...).want(t, exitFailed, "failed, and 1 incomplete")
			if args[0] == "crawl" && !strings.Contains(call(t, "stats", WriteFile(t, "pages.jsonl", got.stdout)).stdout, "1 incomplete") {
				t.Errorf("stats does not count the incomplete page in %s", got.stdout)
			}
		})
	}
}
