package main

import (
	"encoding/xml"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/bench/shop"
)

func TestOnlyRightPagesCount(t *testing.T) {
	page := shop.Page{Title: "T", Links: []string{"a", "b"}}
	pages := map[string]shop.Page{"right": page, "stale title": page, "lost link": page, "extra link": page}
	right, rendered := score([]line{
		{URL: "right", Title: "T", Links: []string{"b", "a", "b"}, Rendered: "load"},
		{URL: "right", Title: "T", Links: page.Links, Rendered: "http"},
		{URL: "stale title", Title: "Loading", Links: page.Links, Rendered: "load"},
		{URL: "lost link", Title: "T", Links: []string{"a"}, Rendered: "load"},
		{URL: "extra link", Title: "T", Links: []string{"a", "b", "c"}, Rendered: "load"},
		{URL: "invented", Title: "", Links: nil, Rendered: "load"},
	}, pages)
	if right != 1 || len(rendered) != 1 || rendered["load"] != 1 {
		t.Errorf("got %d right pages, rendered as %v", right, rendered)
	}
}

func TestPartialRunsAddUp(t *testing.T) {
	timed := func(c contestant, seconds ...float64) result {
		r := result{Shop: shop.React, Contestant: c.name, Pages: 100}
		for _, s := range seconds {
			r.Samples = append(r.Samples, sample{Right: 100, Seconds: s})
		}
		return r
	}
	file := filepath.Join(t.TempDir(), "results.json")
	if err := (results{timed(yoinkAuto, 50), timed(crawleeTuned, 20)}).save(file); err != nil {
		t.Fatal(err)
	}
	saved, err := loadResults(file)
	if err != nil {
		t.Fatal(err)
	}
	merged := saved.with(timed(yoinkAuto, 9, 1, 2))
	if table := crawlTable(merged); !strings.Contains(table, "| yoink-browser | 100 of 100 | 50.0 | 10.00× |") {
		t.Errorf("the table lacks the new median and its ratio:\n%s", table)
	}
	var drawn struct {
		Rects []struct{} `xml:"rect"`
	}
	if err := xml.Unmarshal([]byte(chart(merged)), &drawn); err != nil || len(drawn.Rects) != 3 {
		t.Errorf("want a background and two bars, got %d rectangles and the error %v", len(drawn.Rects), err)
	}
}

func TestTheCheckNamesEachKindOfFault(t *testing.T) {
	page := shop.Page{Title: "T", Links: []string{"a"}}
	pages := map[string]shop.Page{"right": page, "failed": page, "lost link": page, "missing": page}
	right := line{URL: "right", Status: 200, Title: "T", Links: page.Links}
	faults := faultsIn([]line{right, right, {URL: "failed", Status: 502, Title: "T", Links: page.Links}, {URL: "lost link", Status: 200, Title: "T"}}, pages)
	want := []string{"right is repeated", "status 502", `lacks ["a"]`, "missing has no record"}
	if !slices.EqualFunc(faults, want, strings.Contains) {
		t.Errorf("got %q, want %q", faults, want)
	}
}
