package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/bench/shop"
)

var shopLabels = map[shop.Kind]string{
	shop.React: "React Router", shop.Vue: "Vue Router", shop.Server: "Server-rendered",
	shop.ReactNonce: "React Router, with a nonce", shop.VueNonce: "Vue Router, with a nonce",
	shop.NextApp: "Next App Router", shop.NextPages: "Next Pages Router", shop.Nuxt: "Nuxt", shop.SvelteKit: "SvelteKit", shop.Angular: "Angular",
}

// A table is rows of cells, of which the first is the header.
type table [][]string

func (t table) String() string {
	var text strings.Builder
	for i, row := range t {
		text.WriteString("| " + strings.Join(row, " | ") + " |\n")
		if i == 0 {
			text.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	return text.String()
}

func crawlTable(rs results) string {
	t := table{{"Shop", "Crawler", "Right pages", "Pages/s", "To tuned Crawlee", "To Playwright loop", "CPU s", "Peak MiB", "Requests a page", "Rendered"}}
	for _, kind := range shop.Kinds {
		for _, e := range rs.ofShop(kind) {
			versus := func(c contestant) string {
				if other, ok := rs.find(kind, c); ok {
					return ratio(e.rate(), other.rate())
				}
				return ""
			}
			t = append(t, []string{
				shopLabels[kind], e.label(e.contestant), rightCell(e.result), figure(e.rate(), 1),
				versus(crawleeTuned), versus(playwrightLoop), figure(e.cpuSeconds(), 1), figure(e.peakMiB(), 0),
				figure(e.requestsPerPage(), 1), renderedCell(e.result),
			})
		}
	}
	return t.String()
}

func figure(value float64, decimals int) string { return fmt.Sprintf("%.*f", decimals, value) }

func ratio(value, base float64) string {
	if base == 0 {
		return ""
	}
	return figure(value/base, 2) + "×"
}

func rightCell(r result) string { return fmt.Sprintf("%d of %d", r.fewestRight(), r.Pages) }

// renderedCell says how the pages were read in the run of median length.
func renderedCell(r result) string {
	bySeconds := slices.SortedFunc(slices.Values(r.Samples), func(a, b sample) int { return cmp.Compare(a.Seconds, b.Seconds) })
	counts := bySeconds[len(bySeconds)/2].Rendered
	var parts []string
	for _, way := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%d %s", counts[way], way))
	}
	return strings.Join(parts, ", ")
}
