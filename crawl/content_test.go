package crawl_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/fields"
	. "github.com/yoink-browser/yoink/internal/testsite"
	"github.com/yoink-browser/yoink/load"
)

// newScraper returns a function that scrapes a URL by the route of a label.
func newScraper(t *testing.T, opts crawl.Options) func(url, label string) *crawl.Record {
	t.Helper()
	scraper, err := crawl.NewScraper(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { equal(t, "closing", scraper.Close(), nil) })
	return func(url, label string) *crawl.Record {
		t.Helper()
		record, err := scraper.Scrape(t.Context(), &extract.Request{URL: url, Label: label})
		if err != nil {
			t.Fatal(err)
		}
		return record
	}
}

func dataOf(record *crawl.Record) string {
	encoded, _ := json.Marshal(record.Data)
	return record.Error + string(encoded)
}

func TestMarkdownShowsThePageAsItIsDrawn(t *testing.T) {
	t.Parallel()
	other := NewOther(t, Pages{"/in/frame": `<p>Far <a href="next">link</a></p><p class=ad>Ad</p><iframe srcdoc="<p>Nested"></iframe>`})
	site := New(t, Pages{
		"/style.css": Reply(200, ".gone{display:none} .unseen{visibility:hidden} .spoken{position:absolute;clip:rect(0 0 0 0)}", "Content-Type", "text/css"),
		"/styled": `<link rel=stylesheet href=/style.css><p>Shown</p><p class=gone>Gone</p><p class=unseen>Unseen</p><div role=tabpanel class=unseen><p>Tab</p></div>
			<p class=spoken>Spoken</p><span class=katex><span class=spoken><math><semantics><mi>x</mi><annotation>x</annotation></semantics></math></span></span>`,
		"/frames": App(`<p>First</p><div id=host><b slot=s>Slotted</b><i>Unslotted</i></div><p>Last</p><iframe hidden srcdoc=Hidden></iframe>`,
			`host.attachShadow({mode: "closed"}).innerHTML = '<iframe src="`+other.URL+`/in/frame"></iframe><slot name=s></slot>'`),
		"/built": App(`<p id=p data-yoink-hidden></p><form><input name=childNodes><input name=localName><p>In a form</p></form>`,
			`p.append("1", ". no list"); p.appendChild(document.createElement("h2")).append("Heading")`),
		"/deep": App("", `let at = document.body; for (let i = 0; i < 1500; i++) at = at.appendChild(document.createElement("span")); at.append("Deep")`),
	})
	scrape := newScraper(t, crawl.Options{Content: "body", Without: ".ad"})
	for path, want := range map[string]string{
		"/styled": "Shown\n\nTab\n\n$x$",
		"/frames": "First\n\nFar [link](" + other.URL + "/in/next)\n\nNested\n\n**Slotted**\n\nLast",
		"/built":  "1\\. no list\n\n## Heading\n\nIn a form",
		"/deep":   "Deep",
	} {
		record := scrape(site.URL+path, "")
		equal(t, path, record.Error+record.Markdown, want)
	}
}

// Each page's HTML has the links, the title and the bulk of the text, so only the content can tell a shortcut from a full load.
func TestShortcutsAreCheckedByMarkdownAndFields(t *testing.T) {
	t.Parallel()
	paths := Numbered("/p/", 12)
	site := New(t, Pages{"/": Links(paths...), "*": App(`<h1>Kettle</h1><p>It boils water for tea.</p><ul><li>a</ul>`,
		`document.querySelector("ul").insertAdjacentHTML("beforeend", "<li>a")`)})
	for name, opts := range map[string]crawl.Options{
		"markdown": {Content: "ul"},
		"fields":   {Fields: map[string]fields.Field{"items": {Selector: "li", All: true}}},
	} {
		got := crawlSite(t, site, opts)
		for _, path := range paths {
			if record := got.pages[path]; record.Markdown != "- a\n- a" && dataOf(record) != `{"items":["a","a"]}` {
				t.Errorf("with %s, %s was read as %s: %q %v", name, path, record.Rendered, record.Markdown, record.Data)
			}
		}
	}
}

func TestOtherRoutesKeepTheirShortcuts(t *testing.T) {
	t.Parallel()
	paths := Numbered("/p/", 20)
	site := New(t, Pages{
		"/": App(`<button onclick="link('`+strings.Join(paths, `');link('`)+`');this.remove()">More</button>`, ""),
		"*": App(`<h1>Kettle</h1><img src=a.png><img src=a.png>`, ""),
	})
	got := crawlSite(t, site, crawl.Options{
		StartRequests: []*extract.Request{{URL: site.URL + "/", Label: "list"}}, Markdown: true, Load: load.Options{Render: load.Fast},
		Fields: map[string]fields.Field{"images": {Selector: "img", Attribute: "src", All: true}},
		Router: crawl.Router{Specs: map[string]crawl.Spec{"list": {Click: "button"}}},
	})
	got.wantPages(t, append(paths, "/")...)
	ways := map[string]int{}
	for _, path := range paths {
		ways[got.pages[path].Rendered]++
		equal(t, path, dataOf(got.pages[path]), `{"images":["a.png","a.png"]}`)
	}
	if ways["http"] == 0 {
		t.Errorf("the pages were read as %v", ways)
	}
}

// It runs alone, since its bodies keep a core busy under the race detector.
func TestFieldsReadTheResponsesOfTheirOwnPage(t *testing.T) {
	api := NewOther(t, Pages{"*": By(func(r *http.Request) any {
		id := r.URL.Query().Get("id")
		if id == "lost" {
			return Reply(404, `{"id": "error"}`, "Access-Control-Allow-Origin", "*")
		}
		return Reply(200, fmt.Sprintf(`{"id": %q, "pad": %q}`, id, strings.Repeat("é", len(id)*len(id)*len(id)*10_000)), "Access-Control-Allow-Origin", "*", "Content-Type", "application/json")
	})})
	site := New(t, Pages{"*": App(`<button onclick="ask('clicked').then(() => this.remove())">More</button>`,
		`const ask = (id) => get("`+api.URL+`/api?id=" + id); ask(location.pathname).then(() => ask("lost"))`)})
	ids := map[string]fields.Field{"ids": {Response: "*/api*", Path: "id", All: true}}
	scrape := newScraper(t, crawl.Options{Fields: ids, Router: crawl.Router{Specs: map[string]crawl.Spec{"more": {Click: "button"}}}})
	equal(t, "the first page", dataOf(scrape(site.URL+"/a", "")), `{"ids":["/a"]}`)
	equal(t, "a body of 10 MB", dataOf(scrape(site.URL+"/a-large", "")), `{"ids":["/a-large"]}`)
	equal(t, "after a click", dataOf(scrape(site.URL+"/b", "more")), `{"ids":["/b","clicked"]}`)
}

func TestAMissingFieldFailsItsPageAtOnce(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": "<h1>Kettle</h1>"})
	got := crawlSite(t, site, crawl.Options{Markdown: true, Fields: map[string]fields.Field{"price": {Selector: ".price", Required: true}}})
	got.wantError(t, "/", "the required field price has no value")
	equal(t, "requests", len(site.Hits("/")), 1)
}

func TestBadSpecsAreRefused(t *testing.T) {
	never := load.Options{Render: load.Never}
	route := func(spec crawl.Spec) crawl.Router { return crawl.Router{Specs: map[string]crawl.Spec{"item": spec}} }
	for want, opts := range map[string]crawl.Options{
		"Options.Content: selector":                  {Content: "a["},
		"route item: step 2: a step takes exactly":   {Router: route(crawl.Spec{Steps: []crawl.Step{{Click: "a"}, {Click: "a", Press: "b"}}})},
		`"Entre" is not a key`:                       {Router: route(crawl.Spec{Steps: []crawl.Step{{Press: "Entre"}}})},
		"a step needs a browser":                     {Router: route(crawl.Spec{Steps: []crawl.Step{{Click: "a"}}}), Load: never},
		"reads a response needs a browser":           {Fields: map[string]fields.Field{"a": {Response: "*"}}, Load: never},
		"Options.Login: it needs until":              {Login: &crawl.Login{URL: "http://127.0.0.1/", Steps: []crawl.Step{{Click: "a"}}}},
		"Options.DownloadDir needs Options.Download": {DownloadDir: "files"},
	} {
		opts.StartURLs = []string{"http://127.0.0.1/"}
		if _, err := crawl.New(t.Context(), opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
