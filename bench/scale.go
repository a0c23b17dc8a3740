package main

import (
	"context"

	"github.com/yoink-browser/yoink/bench/shop"
)

// scaleSuite shows how rate and memory change when the React shop has ten times the pages.
func (b *bench) scaleSuite(ctx context.Context) (string, error) {
	var sizes []result
	for _, products := range []int{b.products, 10 * b.products} {
		fresh, err := b.race(ctx, shop.React, products, []contestant{yoinkAuto})
		if err != nil {
			return "", err
		}
		sizes = append(sizes, fresh...)
	}
	t := table{{"Right pages", "Pages/s", "To the small shop", "CPU s", "Peak MiB", "To the small shop", "Rendered"}}
	for _, r := range sizes {
		t = append(t, []string{
			rightCell(r), figure(r.rate(), 1), ratio(r.rate(), sizes[0].rate()), figure(r.cpuSeconds(), 1),
			figure(r.peakMiB(), 0), ratio(r.peakMiB(), sizes[0].peakMiB()), renderedCell(r),
		})
	}
	return t.String(), nil
}
