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

func TestOddPagersLeadToTheEnd(t *testing.T) {
	t.Parallel()
	until := func(last int, pager string) any {
		return teaPages(func(page int) string {
			return map[bool]string{true: strings.ReplaceAll(pager, "NEXT", fmt.Sprint("?p=", page+1))}[page < last]
		})
	}
	pages := Pages{
		"/newtab":  until(2, "<a target=_blank href=NEXT>Next page (Tea 6)</a>"),
		"/head":    until(2, "<link rel=next href=NEXT>"),
		"/gallery": until(2, "<body class=has-slider><div class=gallery-footer><a href=NEXT>Next</a></div>"),
		"/dots":    until(2, "<p><a href=?p=0>9</a> <span>10</span> <a href=NEXT>...</a>"),
		"/endless": until(99, "<a href=NEXT>Next</a>"),
		"/gap": By(func(r *http.Request) any {
			page, _ := strconv.Atoi(r.URL.Query().Get("p"))
			draw := []string{"teas(0, 6)", "teas(0, 6)", "teas(6, 13)"}[page]
			return App(fmt.Sprintf("<div id=list></div><a href=?p=%d>Next</a>", min(page+1, 2)), drawTeas+"list.innerHTML = "+draw)
		}),
	}
	site := New(t, pages)
	for path := range pages {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			found := scrapeWith(t, crawl.Options{Each: "auto", Paginate: true}, site.URL+path)
			equal(t, "titles", fmt.Sprint(column(found.Rows, "title"), found.Incomplete), fmt.Sprint(Numbered("Tea ", 13), false))
		})
	}
}

func TestAListThatBreaksOffIsIncomplete(t *testing.T) {
	t.Parallel()
	leadsTo := func(href string) any {
		return teaPages(func(int) string { return "<h1>Teas</h1><a href=" + href + ">Next</a>" })
	}
	site := New(t, Pages{
		"/down": leadsTo("/500"), "/500": Reply(500, "<h1>Stray</h1>"), "/gone": leadsTo("/404"), "/404": Reply(404, "<h1>Stray</h1>"),
		"/members": leadsTo("/302"), "/302": Redirect("/in"), "/in": "<h1>Stray: sign in</h1>", "/abroad": leadsTo("http://other.test/2"),
		"/button": teaPages(func(int) string { return `<h1>Teas</h1><button onclick="fetch('/403')">Load more</button>` }),
		"/403":    Reply(403, "no"),
	})
	for _, path := range []string{"/down", "/gone", "/members", "/abroad", "/button"} {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			found := scrapeWith(t, crawl.Options{Each: ".tea", Paginate: true, Markdown: true, Retries: new(0)}, site.URL+path)
			equal(t, "rows, incomplete", fmt.Sprint(len(found.Rows), found.Incomplete), "6 true")
			equal(t, "the failed page is in the record", strings.Contains(found.Text+found.Markdown, "Stray"), false)
		})
	}
}

func TestACrawlsDepthDoesNotCutAListAndRobotsSaySo(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": teaPages(pageNumbers), "/robots.txt": Reply(200, "User-agent: *\nDisallow: /tea\nDisallow: /?p=2")})
	rows, incomplete := 0, 0
	for _, record := range crawlSite(t, site, crawl.Options{Each: "auto", Paginate: true, MaxDepth: new(1)}).pages {
		rows += len(record.Rows)
		if record.Incomplete {
			incomplete++
		}
		equal(t, "depth", record.Depth, 0)
	}
	equal(t, "rows, incomplete pages", fmt.Sprint(rows, incomplete), "12 1")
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
