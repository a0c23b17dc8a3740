package load_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/fields"
	. "github.com/yoink-browser/yoink/internal/testsite"
	"github.com/yoink-browser/yoink/load"
)

const japaneseText = "緑茶は少し冷ましたお湯で二分ほど蒸らしてから、苦くなる前に湯のみへ注ぎます。"

// oddities are the ways in which one page may differ from its neighbours. Each is added to its body.
var oddities = []any{
	`<p class=widget></p>`, `<p class=sale>40</p>`, `<p id=observed>More</p>`, `<p id=polled></p>`, `<p id=leaves></p>`,
	`<script>document.write("<a href=/written>w</a>")</script>`, `<script type=module>document.title = "Module"</script>`,
	`<svg onload="document.title = 'Handler'"></svg>`, `<svg><script>document.title = "In SVG"</script></svg>`,
	`<details open ontoggle="this.append('toggled')"></details>`, `<iframe srcdoc="<a href=/framed>f</a>"></iframe>`,
	`<div><template shadowrootmode=open><a href=/shadowed>s</a></template></div>`, `<noscript><a href=/none>n</a> &amp;</noscript>`,
	`<meta http-equiv=refresh content="0; url=/refreshed">`, `<base href=/elsewhere/><a href=relative>r</a>`,
	`<style>h1 { display: none }</style>`, `<link rel=stylesheet href=/hides.css>`, `<p class=hidden>Shown all the same</p>`, `<p hidden>Not shown</p>`,
	`<style>p { color: red } .absent { display: none }</style><p class=note style="margin: 0">A <s>struck</s> <span class=a>word</span></p>`,
	`<style>.old { text-decoration: line-through }</style><p>Was <span class=old>9</span></p>`,
	`<table><a href=/fostered>f</a><td>1<td>2</table>`, `<b><p>mis</b>nested</p>`, "<pre>\n\n kept</pre><br><input value='\"<&'>\u00a0'\"",
	`<template><a href=/unused>u</a></template><!-- note -->`, `<select><option>One<option>Two</select><textarea>&lt;a></textarea>`,
	`<svg><a xlink:href=/drawn><title>Not the title</title><text>t</text></a></svg><math><mi>x</mi></math>`,
	`<meta name=description content=" Odd "><meta name=robots content=noindex><link rel=canonical href=/canonical>`,
	`<script type=application/ld+json>{"name": "<Tea>"}</script>`, japanese.ShiftJIS, japanese.EUCJP,
}

const sharedScript = `const one = (css, act) => document.querySelectorAll(css).forEach(act);
const link = (e, href) => e.append(Object.assign(document.createElement("a"), {href, textContent: href}));
one(".widget", async (e) => link(e, await (await fetch("/related")).text()));
one(".sale", (e) => e.textContent /= 2);
one("#observed", (e) => new IntersectionObserver((_, o) => (o.disconnect(), link(e, "/seen"))).observe(e));
one("#polled", (e) => { const id = setInterval(() => (clearInterval(id), link(e, "/polled")), 30) });
one("#leaves", () => location.replace("/successor"));`

// oddSite has pages from one template, with a script or without. The odd ones come last, after their neighbours have vouched for them.
func oddSite(odd []any, scripted bool) Pages {
	const ordinary = 4
	paths := Numbered("/p/", ordinary+len(odd))
	pages := Pages{
		"/": Links(paths...), "/site.js": Script(sharedScript), "/related": "/descaler", "*": "<title>Elsewhere</title><p>Here",
		"/hides.css": Reply(200, "h1 { display: none }", "Content-Type", "text/css"),
	}
	for i, path := range paths {
		markup := fmt.Sprintf("<!doctype html><title>Item %d</title><main><h1>Item %[1]d</h1><p>A tea for the afternoon.</p>", i)
		if i >= ordinary {
			switch oddity := odd[i-ordinary].(type) {
			case string:
				markup += oddity
			case encoding.Encoding:
				markup, _ = oddity.NewEncoder().String(markup + strings.Repeat("<p>"+japaneseText, 4))
				pages[path] = Reply(200, markup, "Content-Type", "text/html")
				continue
			}
		}
		if scripted {
			markup += "</main><script src=/site.js></script>"
		}
		pages[path] = markup
	}
	return pages
}

// recordsOf returns each record as JSON, less the fields that say when and how it was read.
func recordsOf(t *testing.T, opts crawl.Options) map[string]string {
	t.Helper()
	crawler, err := crawl.New(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	defer crawler.Close()
	records := map[string]string{}
	err = crawler.Run(t.Context(), func(r *crawl.Record) error {
		r.CrawledAt, r.Rendered = time.Time{}, ""
		encoded, err := json.Marshal(r)
		records[r.URL] = string(encoded)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return records
}

func TestAutoGivesWhatAlwaysDoesInEveryField(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(21, 1))
	for seed := range 4 {
		odd := slices.Clone(oddities)
		random.Shuffle(len(odd), func(i, j int) { odd[i], odd[j] = odd[j], odd[i] })
		scripted, markdown := seed%2 == 1, seed/2 == 1
		t.Run(fmt.Sprint("scripted ", scripted, ", Markdown ", markdown), func(t *testing.T) {
			t.Parallel()
			opts := crawl.Options{
				StartURLs: []string{New(t, oddSite(odd, scripted)).URL + "/"}, MaxDepth: new(1), Concurrency: 2, SaveHTML: true, Markdown: markdown,
				Fields: map[string]fields.Field{"paragraphs": {Selector: "p", All: true}},
			}
			got := recordsOf(t, opts)
			opts.Load.Render = load.Always
			want := recordsOf(t, opts)
			for url := range want {
				if got[url] != want[url] {
					t.Errorf("auto gives\n%s, and always\n%s", got[url], want[url])
				}
			}
			if len(got) != len(want) || len(got) <= len(odd) {
				t.Errorf("auto gives %d pages, and always %d", len(got), len(want))
			}
		})
	}
}

func TestASavedPageWithNoDeclaredEncodingIsReadAsABrowserReadsIt(t *testing.T) {
	t.Parallel()
	loader, err := load.New(load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer loader.Close()
	markup, _ := japanese.ShiftJIS.NewEncoder().String(strings.Repeat("<p>"+japaneseText, 4))
	page, err := loader.Saved(strings.NewReader(markup))
	if err != nil {
		t.Fatal(err)
	}
	defer page.Close()
	if read, err := page.Content(t.Context()); err != nil || !strings.HasPrefix(read.Text, japaneseText) {
		t.Errorf("text = %q, %v", read.Text, err)
	}
}

func TestStylesThatOnlyDecorateNeedNoBrowser(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{
		"/":         `<!doctype html><link rel=stylesheet href=/site.css><h1 class=title>Tea</h1>`,
		"/site.css": Reply(200, "h1 { color: green } .draft { display: none }", "Content-Type", "text/css"),
	})
	opts := crawl.Options{StartURLs: []string{site.URL + "/"}, Markdown: true}
	opts.Load.Browser.Path = "/no/such/browser"
	if record := recordsOf(t, opts)[site.URL+"/"]; !strings.Contains(record, `"markdown":"# Tea"`) {
		t.Errorf("the record is %s", record)
	}
}
