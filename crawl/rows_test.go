package crawl_test

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/fields"
	. "github.com/yoink-browser/yoink/internal/testsite"
)

// drawTeas defines tea(i). Every tea is in stock, so only its item tells one such value from the next.
const drawTeas = `const tea = (i) => "<div class=tea><a href=/tea/" + i + ">Tea " + i + "</a> <b>In stock</b></div>";
	const teas = (from, to) => Array.from({length: Math.min(to, 13) - from}, (_, i) => tea(from + i)).join("");`

func teaPages(pager func(page int) string) any {
	return By(func(r *http.Request) any {
		page, _ := strconv.Atoi(r.URL.Query().Get("p"))
		return App("<div id=list></div>"+pager(page), drawTeas+fmt.Sprintf("list.innerHTML = teas(%d, %d)", 6*page, 6*page+6))
	})
}

func pageNumbers(page int) (links string) {
	for i := range 3 {
		if i == page {
			links += fmt.Sprintf("<span>%d</span> ", i+1)
		} else {
			links += fmt.Sprintf("<a href=?p=%d>%d</a> ", i, i+1)
		}
	}
	return "<p>" + strings.ReplaceAll(links, "?p=0", "/") + "</p>"
}

func column(rows []map[string]any, name string) (values []string) {
	for _, row := range rows {
		values = append(values, fmt.Sprint(row[name]))
	}
	return values
}

func scrapeWith(t *testing.T, opts crawl.Options, url string) *crawl.Record {
	t.Helper()
	scraper, err := crawl.NewScraper(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	defer scraper.Close()
	record, err := scraper.Scrape(t.Context(), &extract.Request{URL: url})
	if err != nil || record.Error != "" {
		t.Fatal(err, record)
	}
	return record
}

func TestEachKindOfListIsReadToItsEnd(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{
		"/":      teaPages(pageNumbers),
		"/round": teaPages(func(page int) string { return fmt.Sprintf("<a href=?p=%d>Weiter ›</a>", (page+1)%3) }),
		"/turned": App(`<div class=carousel><button>Next</button></div><div id=list></div><button id=on aria-label="Next page">›</button>`, drawTeas+
			`let at = 0; (on.onclick = () => { list.innerHTML = teas(at, at += 6); on.disabled = at > 12 })()`),
		"/more": App(`<div id=list></div><button id=on>Show 6 more</button>`, drawTeas+
			`let at = 0; (on.onclick = () => { list.innerHTML = teas(0, at += 6); on.hidden = at > 12 })()`),
		"/virtual": App(`<style>.tea { height: 100px }</style><div id=box style="height: 300px; overflow: auto"><div style="height: 1300px"><div id=list></div></div></div>`,
			drawTeas+`(box.onscroll = () => { const at = Math.floor(box.scrollTop / 100); list.innerHTML = teas(at, at + 4); list.style.translate = "0 " + at * 100 + "px" })()`),
	})
	want := Numbered("Tea ", 13)
	for _, path := range []string{"/", "/round", "/turned", "/more", "/virtual"} {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			found := scrapeWith(t, crawl.Options{Each: "auto", Paginate: true, Content: "#list"}, site.URL+path)
			equal(t, "titles", fmt.Sprint(column(found.Rows, "title"), found.Incomplete), fmt.Sprint(want, false))
			equal(t, "items in the Markdown", strings.Count(found.Markdown, "/tea/"), 13)
			listed := scrapeWith(t, crawl.Options{Paginate: true, Fields: map[string]fields.Field{"stock": {Selector: "b", All: true}}}, site.URL+path)
			equal(t, "values", len(listed.Data["stock"].([]any)), 13)
		})
	}
}

func TestAListThatBreaksOffIsIncomplete(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": teaPages(func(int) string { return "<a href=/2>Next</a>" }), "/2": Reply(500, "down")})
	found := scrapeWith(t, crawl.Options{Each: ".tea", Paginate: true, Retries: new(0)}, site.URL)
	equal(t, "rows, incomplete", fmt.Sprint(len(found.Rows), found.Incomplete), "6 true")
}

func TestACrawlHasEachRowOnceInTheSameColumns(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": teaPages(pageNumbers), "*": "<p>A tea"})
	var titles []string
	for path, record := range crawlSite(t, site, crawl.Options{Each: "auto", Paginate: true}).pages {
		titles = append(titles, column(record.Rows, "title")...)
		if len(record.Rows) > 0 {
			equal(t, path, fmt.Sprint(record.Columns), "[title url text]")
		}
	}
	equal(t, "titles", fmt.Sprint(slices.Sorted(slices.Values(titles))), fmt.Sprint(slices.Sorted(slices.Values(Numbered("Tea ", 13)))))
}
