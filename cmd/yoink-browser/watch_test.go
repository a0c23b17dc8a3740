package main

import (
	"encoding/xml"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yoink-browser/yoink/crawl"
	. "github.com/yoink-browser/yoink/internal/testsite"
	"github.com/yoink-browser/yoink/internal/web/filename"
)

// validated answers 304 to a request that has its ETag, and notes each download in sent.
func validated(sent chan<- string, etag, body string) http.HandlerFunc {
	return By(func(r *http.Request) any {
		if r.Header.Get("If-None-Match") == etag {
			return Reply(http.StatusNotModified, "")
		}
		sent <- r.URL.Path
		return Reply(http.StatusOK, body, "ETag", etag)
	})
}

func drain(sent chan string) (paths []string) {
	for len(sent) > 0 {
		paths = append(paths, <-sent)
	}
	slices.Sort(paths)
	return paths
}

func wantChanges(t *testing.T, site *Site, e ending, want string) []crawl.Record {
	t.Helper()
	records := parseRecords(t, e.want(t, 0).stdout)
	var got []string
	for _, r := range records {
		got = append(got, fmt.Sprintf("%s %s", site.Short(r.URL)[0], r.Change))
	}
	if strings.Join(got, ", ") != want {
		t.Errorf("got %s, want %s\n%s", strings.Join(got, ", "), want, e.stderr)
	}
	return records
}

func TestSinceVisitsEarlierPagesThatAreStillInScope(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": Links("/a", "/b", "/c"), "/a": Links("/deep"), "/b": "B", "/c": "C", "/deep": "<p>Deep<footer>9:00</footer>"})
	monday := WriteFile(t, "monday.jsonl", call(t, "crawl", site.URL).want(t, 0).stdout)
	site.Add(Pages{"/": "Empty", "/a": Reply(410, ""), "/c": Reply(500, ""), "/deep": "<p>Deep<footer>Noon</footer>"})
	e := call(t, "crawl", site.URL, "--since", monday, "--exclude", "*/b", "--retries", "0")
	if records := wantChanges(t, site, e.want(t, 0, "changes: 1 changed, 1 gone, 1 same, 1 unknown"), "/ changed, /a gone, /c unknown, /deep same"); records[3].Depth != 2 {
		t.Errorf("depth %d, want the earlier 2", records[3].Depth)
	}
	wantChanges(t, site, call(t, "crawl", site.URL, "--since", monday, "--depth", "0"), "/ changed, /a missed, /b missed, /c missed, /deep missed")
	tuesday := WriteFile(t, "tuesday.jsonl", e.stdout)
	if stats := call(t, "stats", tuesday).want(t, 0).stdout; !strings.Contains(stats, "25.0%  gone") {
		t.Errorf("stats lacks the changes:\n%s", stats)
	}
	site.Add(Pages{"/c": "C"})
	wantChanges(t, site, call(t, "crawl", site.URL, "--since", tuesday), "/ same, /c same, /deep same")
}

func TestA304KeepsTheRecordAndItsLinksUnlessTheOptionsDiffer(t *testing.T) {
	t.Parallel()
	sent := make(chan string, 100)
	site := New(t, Pages{"/": validated(sent, `"1"`, "<h1>Home</h1>"+Links("/a")), "/a": validated(sent, `"1"`, "A")})
	monday := WriteFile(t, "monday.jsonl", call(t, "crawl", site.URL, "-n", "1").want(t, 0).stdout)
	drain(sent)
	wantChanges(t, site, call(t, "crawl", site.URL, "--since", monday), "/ same, /a new")
	if paths := drain(sent); !slices.Equal(paths, []string{"/a"}) {
		t.Errorf("downloaded %v", paths)
	}
	if records := wantChanges(t, site, call(t, "crawl", site.URL, "--since", monday, "--markdown"), "/ same, /a new"); !strings.Contains(records[0].Markdown, "# Home") {
		t.Errorf("the Markdown is %q", records[0].Markdown)
	}
}

func TestA304KeepsTheLabelsOfItsLinks(t *testing.T) {
	t.Parallel()
	sent := make(chan string, 100)
	site := New(t, Pages{"/": validated(sent, `"1"`, Links("/a")), "/a": validated(sent, `"1"`, "<b>5</b>")})
	job := WriteFile(t, "job.yaml", "routes:\n  default:\n    follow: [{label: product}]\n  product:\n    fields: {price: b}\n")
	monday := WriteFile(t, "monday.jsonl", call(t, "crawl", site.URL, "--config", job).want(t, 0).stdout)
	drain(sent)
	site.Add(Pages{"/a": validated(sent, `"2"`, "<b>6</b>")})
	records := wantChanges(t, site, call(t, "crawl", site.URL, "--config", job, "--since", monday), "/ same, /a changed")
	if paths := drain(sent); records[1].Data["price"] != "6" || !slices.Equal(paths, []string{"/a"}) {
		t.Errorf("downloaded %v, and got %+v", paths, records[1])
	}
}

func TestSinceTakesRecordsThatHaveNoHash(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": "<title>Home</title>Hello", "/a": "New"})
	old := WriteFile(t, "old.jsonl", fmt.Sprintf(`{"url":"%[1]s/","status_code":200,"title":"Home","text":"Hello"}
		{"url":"%[1]s/a","status_code":200,"text":"Old","depth":1}`, site.URL))
	wantChanges(t, site, call(t, "crawl", site.URL, "--since", old), "/ same, /a changed")
}

func TestSinceRefusesWhatItCannotUse(t *testing.T) {
	t.Parallel()
	site, notes := New(t, nil), WriteFile(t, "notes.jsonl", "Dear diary")
	call(t, "crawl", site.URL, "--changed-only").want(t, 2, "needs --since")
	call(t, "crawl", site.URL, "--since", notes).want(t, 2, "--since: "+notes+": line 1")
	call(t, "crawl", site.URL, "--since", notes+"x").want(t, 2, "no such file")
	call(t, "crawl", site.URL, "--since", notes, "-o", notes).want(t, 2, "would write over")
	if hits := site.Hits(""); len(hits) > 0 {
		t.Errorf("asked for %v", hits)
	}
}

func TestSinceBringsAFolderUpToDate(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": Links("/same", "/edited", "/gone", "/failing"), "/same": "Same", "/edited": "Old", "/gone": "Gone", "/failing": "<title>A [b]</title>Kept"})
	dir, monday := t.TempDir()+"/", filepath.Join(t.TempDir(), "monday.db")
	call(t, "crawl", site.URL, "-o", dir, "--checkpoint", monday).want(t, 0)
	file := func(name string) string {
		paths, _ := filepath.Glob(filepath.Join(dir, filename.ForPage(site.URL+"/"+name)))
		return strings.Join(paths, "")
	}
	past := time.Unix(1e9, 0)
	must(t, os.Chtimes(file("same"), past, past))
	site.Add(Pages{"/edited": "New", "/gone": Reply(404, ""), "/failing": Reply(500, "")})
	call(t, "crawl", site.URL, "-o", dir, "--since", monday, "--changed-only", "--retries", "0").want(t, 0)
	info, err := os.Stat(file("same"))
	must(t, err)
	if file("gone") != "" || !info.ModTime().Equal(past) || !strings.Contains(readFile(t, file("edited")), "New") || !strings.Contains(readFile(t, file("failing")), "Kept") {
		t.Errorf("gone is at %q, and same was written at %v", file("gone"), info.ModTime())
	}
	if index := readFile(t, dir+"llms.txt"); strings.Count(index, "\n- [") != 4 || !strings.Contains(index, "failing") || strings.Contains(index, "gone") {
		t.Errorf("llms.txt is\n%s", index)
	}
}

func TestRecordsHaveCanonicalAndNoindex(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{
		"/": `<base href=/x/><link rel="Canonical" href=home>` + Links("/a"), "/a": Reply(200, "A", "Link", `</b>; rel=next, </c>; rel="canonical"`, "X-Robots-Tag", "noindex"),
	})
	records := parseRecords(t, call(t, "crawl", site.URL).want(t, 0).stdout)
	if records[0].Canonical != site.URL+"/x/home" || records[0].NoIndex || records[1].Canonical != site.URL+"/c" || !records[1].NoIndex {
		t.Errorf("got %+v", records)
	}
}

func TestContentHashIsTheSameEveryWayInChromium(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": `<link rel=canonical href=/><nav>Menu <p>More</nav>Before<span role=banner>Sale</span>after<form><input name=id>Form</form><footer>Foot</footer>End`})
	read := func(render string) crawl.Record {
		return parseRecords(t, call(t, "crawl", site.URL, "--render", render).want(t, 0).stdout)[0]
	}
	if plain, live := read("never"), read("always"); plain.ContentHash != live.ContentHash || live.Canonical != site.URL+"/" {
		t.Errorf("got %+v and %+v", plain, live)
	}
}

func TestALargeSitemapGetsAnIndex(t *testing.T) {
	t.Parallel()
	var lines strings.Builder
	for i := range 50_002 {
		fmt.Fprintf(&lines, `{"url":"x","final_url":"https://e.test/docs/%d/?a&b#c","status_code":200,"title":"T"}`+"\n", i%50_001)
	}
	dir := t.TempDir()
	call(t, "export", WriteFile(t, "pages.jsonl", lines.String()), "-o", dir+"/map.xml").want(t, 0)
	var index, last struct {
		Parts []string `xml:"sitemap>loc"`
		Pages []string `xml:"url>loc"`
	}
	must(t, xml.Unmarshal([]byte(readFile(t, dir+"/map.xml")), &index))
	must(t, xml.Unmarshal([]byte(readFile(t, dir+"/map-2.xml")), &last))
	if got := fmt.Sprint(index.Parts, last.Pages, strings.Count(readFile(t, dir+"/map-1.xml"), "<url>")); got !=
		"[https://e.test/docs/map-1.xml https://e.test/docs/map-2.xml] [https://e.test/docs/50000/?a&b] 50000" {
		t.Error(got)
	}
}

func TestCheckWritesEveryFormat(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": Links("/gone", "/#%3Cb%3E")})
	dir := t.TempDir()
	call(t, "check", site.URL, "-o", dir+"/links.xml", "--html", dir+"/links.html").want(t, 1, "2 problems (1 anchor, 1 status)")
	for want, got := range map[string]string{
		`failures="2"`:             readFile(t, dir+"/links.xml"),
		"no id or name &lt;b&gt;":  readFile(t, dir+"/links.html"),
		"/gone,status,404,":        call(t, "check", site.URL, "-f", "csv").want(t, 1).stdout,
		site.URL + "/\n  anchor  ": call(t, "check", site.URL, "-f", "table").want(t, 1).stdout,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}

func TestAFailedLoginLeavesTheLastOutputInChromium(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": "Home", "/login": Reply(404, "")})
	job := WriteFile(t, "job.yaml", "timeout: 5s\nretries: 0\nlogin:\n  url: "+site.URL+"/login\n  steps: [{click: button}]\n  until: nav\n")
	last := WriteFile(t, "pages.csv", "last night's")
	if call(t, "crawl", site.URL, "--config", job, "-o", last).want(t, 1, "login"); readFile(t, last) != "last night's" {
		t.Errorf("the file has %q", readFile(t, last))
	}
}
