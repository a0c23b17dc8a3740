package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/yoink-browser/yoink/bench/usage"
)

// An extraction is one timed use of the extract command.
type extraction struct {
	label string
	args  []string
	// links is the number that it must give. 0 accepts any but none.
	links int
}

// extractSuite times single pages, browser start included.
func (b *bench) extractSuite(ctx context.Context) (string, error) {
	extractions := []extraction{{label: "The demo app, from its folder", args: []string{b.workspace.Path("testdata/demo")}}}
	for _, links := range []int{10_000, 100_000} {
		file := filepath.Join(b.scratch, fmt.Sprintf("saved-%d.html", links))
		if err := os.WriteFile(file, savedPage(links), 0o644); err != nil {
			return "", err
		}
		extractions = append(extractions,
			extraction{"A saved page", []string{file, "--base-url", "https://shop.example/"}, links},
			extraction{"A saved page, with `--xpath`", []string{file, "--base-url", "https://shop.example/", "--xpath", "//li[@class='card']/a"}, links},
		)
	}
	extractions = append(extractions, extraction{"A virtual list, with `--scroll`", []string{b.workspace.App("virtual-list"), "--scroll"}, 1000})

	t := table{{"Target", "Links", "Seconds", "CPU s", "Peak MiB"}}
	for _, e := range extractions {
		row, err := b.timeExtraction(ctx, e)
		if err != nil {
			return "", fmt.Errorf("%s: %w", e.label, err)
		}
		t = append(t, row)
	}
	return t.String(), nil
}

func (b *bench) timeExtraction(ctx context.Context, e extraction) (row []string, err error) {
	argv, err := b.yoink(ctx, append([]string{"extract", "-o", b.outputFile()}, e.args...)...)
	if err != nil {
		return nil, err
	}
	var runs []usage.Usage
	var links []line
	for run := 1; run <= b.runs; run++ {
		used, err := b.measure(ctx, argv)
		if err != nil {
			return nil, err
		}
		if links, err = readLines(b.outputFile()); err != nil {
			return nil, err
		}
		if len(links) == 0 || e.links != 0 && len(links) != e.links {
			return nil, fmt.Errorf("got %d links, and wanted %d", len(links), max(e.links, 1))
		}
		progress("%s, run %d: %d links in %.2f s", e.label, run, len(links), used.Wall.Seconds())
		runs = append(runs, used)
	}
	return []string{
		e.label, strconv.Itoa(len(links)),
		figure(median(runs, func(u usage.Usage) float64 { return u.Wall.Seconds() }), 2),
		figure(median(runs, func(u usage.Usage) float64 { return u.CPU.Seconds() }), 2),
		figure(median(runs, func(u usage.Usage) float64 { return mebibytes(u.PeakMemory) }), 0),
	}, nil
}

func savedPage(links int) []byte {
	page := []byte("<!doctype html><meta charset=utf-8><title>All products</title><main><ul>\n")
	for id := 1; id <= links; id++ {
		page = fmt.Appendf(page, `<li class="card"><a href="/product/%d?ref=list&amp;page=%d">Product <b>%[1]d</b></a></li>`+"\n", id, id/20)
	}
	return append(page, "</ul></main>\n"...)
}
