package report

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/yoink-browser/yoink/crawl"
)

const site = "https://shop.example"

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func stream(records []*crawl.Record) iter.Seq2[*crawl.Record, error] {
	return func(yield func(*crawl.Record, error) bool) {
		for _, r := range records {
			if !yield(r, nil) {
				return
			}
		}
	}
}

func gather(t *testing.T, records []*crawl.Record, dropped map[string]int) *Stats {
	t.Helper()
	stats, err := Gather(stream(records), dropped)
	check(t, err)
	return stats
}

func written(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var out strings.Builder
	check(t, write(&out))
	return out.String()
}

// shop is a small crawl with a broken link that is found both before and after it fails.
func shop() []*crawl.Record {
	records := []*crawl.Record{
		{URL: site + "/", Title: "Marginalia", Links: []string{site + "/books/7?utm_source=home", site + "/books/7#reviews"},
			Dropped: []crawl.DroppedLink{{URL: "mailto:shop@example.com", Reason: "scheme"}, {URL: "https://social.example/", Reason: "strategy"}}},
		{URL: site + "/books/7", Depth: 1, StatusCode: 404, Label: "book", Links: []string{site + "/books/7"}},
		{URL: site + "/books/", Depth: 1, Title: "All books", Links: []string{site + "/books/7"},
			Dropped: []crawl.DroppedLink{{URL: "https://social.example/", Reason: "strategy"}}},
		{URL: site + "/books/10", Depth: 2, Title: "The Salt Road", Label: "book", Rendered: "in-app"},
		{URL: site + "/books/2", Depth: 2, Title: "A Short Walk", Label: "book", Rendered: "in-app", Incomplete: true},
		{URL: site + "/account#/orders/open", Depth: 1, Title: "Open orders"},
		{URL: site + "/search?q=maps", Depth: 2, Error: site + "/search?q=maps: not ready after 30s", Source: site + "/books/"},
	}
	for i, r := range records {
		r.CrawledAt = time.Date(2025, 3, 4, 5, 6, i, 0, time.UTC)
		if r.StatusCode == 0 && r.Error == "" {
			r.StatusCode = 200
		}
		if r.Rendered == "" && r.Error == "" {
			r.Rendered = "load"
		}
	}
	return records
}

func TestText(t *testing.T) {
	const want = `7 pages, 2 failed, 1 incomplete, with 4 links
Crawled 2025-03-04 05:06 UTC, over 6s

Status
  5   71.4%  200
  1   14.3%  404
  1   14.3%  no response

Depth
  1   14.3%  0
  3   42.9%  1
  3   42.9%  2

Label
  4   57.1%  (none)
  3   42.9%  book

Rendered
  4   57.1%  load
  2   28.6%  in-app
  1   14.3%  (not read)

Errors
  1  100.0%  (URL): not ready after 30s

Dropped links
  2   66.7%  strategy
  1   33.3%  scheme
`
	if got := written(t, gather(t, shop(), nil).WriteText); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestWhereDroppedCountsComeFrom(t *testing.T) {
	for _, c := range []struct {
		records []*crawl.Record
		dropped map[string]int
		want    string
	}{
		{shop(), map[string]int{"robots": 9}, "  9  100.0%  robots\n"},
		{shop(), map[string]int{}, "  None.\n"},
		{nil, nil, "  " + explainAdvice + "\n"},
	} {
		stats := gather(t, c.records, c.dropped)
		if got := written(t, stats.WriteText); !strings.HasSuffix(got, "Dropped links\n"+c.want) {
			t.Errorf("got\n%s", got)
		}
		check(t, stats.WriteHTML(io.Discard))
	}
}

func TestGatherReturnsReadErrors(t *testing.T) {
	broken := errors.New("broken")
	if _, err := Gather(func(yield func(*crawl.Record, error) bool) { yield(nil, broken) }, nil); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}

func TestEveryPageIsListedOrCounted(t *testing.T) {
	var records []*crawl.Record
	for _, path := range []string{"/", "/#/", "/#!/a", "/#top", "/a", "/a/", "/a//", strings.Repeat("/deep", 40)} {
		for range 20 {
			records = append(records, &crawl.Record{URL: site + path})
		}
	}
	var count func(*node) int
	count = func(n *node) int {
		pages := n.Unlisted
		if n.Page != nil {
			pages++
		}
		for _, child := range n.children {
			pages += count(child)
		}
		return pages
	}
	if got := count(&gather(t, records, nil).site.root); got != len(records) {
		t.Errorf("the tree has %d of %d pages", got, len(records))
	}
}

func liveHeap() uint64 {
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return memory.HeapAlloc
}

func TestAMillionRecordsStayBounded(t *testing.T) {
	url := func(i int) string { return fmt.Sprintf("%s/%d/%d/%d", site, i%100, i/100%100, i) }
	before := liveHeap()
	stats, err := Gather(func(yield func(*crawl.Record, error) bool) {
		for i := range 1_000_000 {
			r := &crawl.Record{URL: url(i), StatusCode: 200, Title: "A page", Depth: i % 100, Label: fmt.Sprint(i), Links: []string{url(0)}}
			if i%10 == 0 {
				r.StatusCode, r.Error = 500, fmt.Sprint("fault ", i)
			}
			if !yield(r, nil) {
				return
			}
		}
	}, nil)
	check(t, err)
	kept := int64(liveHeap() - before)
	page := written(t, stats.WriteHTML)
	t.Logf("%d bytes kept, %d written", kept, len(page))
	if kept > 16<<20 || len(page) > 3<<20 {
		t.Error("that is too much")
	}
	for _, want := range []string{"1,000,000", "the first 500 of 100,000", "Linked from 900,000 pages", "and 899,990 more", "not listed", others} {
		if !strings.Contains(page, want) {
			t.Errorf("the report lacks %q", want)
		}
	}
}
