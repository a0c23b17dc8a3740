package main

import (
	"context"
	"fmt"
	"os"

	"github.com/yoink-browser/yoink/bench/shop"
)

// crawlSuite races the contestants on each shop, and reports them together with the results of earlier races.
func (b *bench) crawlSuite(ctx context.Context) (string, error) {
	// Each size has its own file, because rates that include start-up compare only at one size.
	file := b.workspace.Path(fmt.Sprintf(".cache/bench/crawl-%d.json", b.products))
	saved, err := loadResults(file)
	if err != nil {
		return "", err
	}
	if b.runs > 0 {
		for _, kind := range b.shops {
			fresh, err := b.race(ctx, kind, b.products, b.contestants)
			if err != nil {
				return "", err
			}
			for _, r := range fresh {
				saved = saved.with(r)
			}
			if err := saved.save(file); err != nil {
				return "", err
			}
		}
	}
	if len(saved) == 0 {
		return "", fmt.Errorf("-runs 0: there are no results in %s", file)
	}
	progress("The results are in %s", file)
	if b.chart != "" {
		err = os.WriteFile(b.chart, []byte(chart(saved)), 0o644)
	}
	return crawlTable(saved), err
}

// race lets the entrants take turns, so that a slow spell of the machine falls on them all.
func (b *bench) race(ctx context.Context, kind shop.Kind, products int, entrants []contestant) ([]result, error) {
	s, err := b.startShop(ctx, kind, products)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	fresh := make([]result, len(entrants))
	for i, c := range entrants {
		fresh[i] = result{Shop: kind, Contestant: c.name, Overrides: b.overrides(c), Pages: len(s.Pages)}
	}
	for run := 1; run <= b.runs; run++ {
		for i, c := range entrants {
			got, _, err := b.crawl(ctx, s, c)
			if err != nil {
				return nil, err
			}
			progress("%s, %s, run %d: %d of %d pages right in %.2f s", kind, c.label, run, got.Right, len(s.Pages), got.Seconds)
			fresh[i].Samples = append(fresh[i].Samples, got)
		}
	}
	return fresh, nil
}

func (b *bench) crawl(ctx context.Context, s *shop.Shop, c contestant) (sample, []line, error) {
	argv, err := b.commandLine(ctx, c, s)
	if err != nil {
		return sample{}, nil, err
	}
	before := s.Requests()
	used, err := b.measure(ctx, argv)
	if err != nil {
		return sample{}, nil, err
	}
	lines, err := readLines(b.outputFile())
	got := sample{Seconds: used.Wall.Seconds(), CPUSeconds: used.CPU.Seconds(), PeakMiB: mebibytes(used.PeakMemory), Requests: s.Requests() - before}
	got.Right, got.Rendered = score(lines, s.Pages)
	return got, lines, err
}
