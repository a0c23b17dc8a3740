package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
)

var tabCounts = []int{2, 3, 4, 6, 8, 12}

// tuneSuite runs the peers that have a fixed concurrency at several, so that they can race at their best.
func (b *bench) tuneSuite(ctx context.Context) (string, error) {
	if b.peerTabs != 0 {
		return "", errors.New("-peer-tabs: the tune suite chooses the tabs itself")
	}
	var entrants []contestant
	for _, c := range b.contestants {
		if c.tabs == 0 {
			continue
		}
		for _, tabs := range tabCounts {
			variant := c
			variant.tabs, variant.label = tabs, fmt.Sprintf("%s with %d tabs", c.label, tabs)
			entrants = append(entrants, variant)
		}
	}
	t := table{{"Shop", "Crawler", "Tabs", "Right pages", "Pages/s", "CPU s", "Peak MiB"}}
	for _, kind := range b.shops {
		fresh, err := b.race(ctx, kind, b.products, entrants)
		if err != nil {
			return "", err
		}
		for i, r := range fresh {
			t = append(t, []string{
				shopLabels[kind], r.Contestant, strconv.Itoa(entrants[i].tabs), rightCell(r),
				figure(r.rate(), 1), figure(r.cpuSeconds(), 1), figure(r.peakMiB(), 0),
			})
		}
	}
	return t.String(), nil
}
