package storetest

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/yoink-browser/yoink/internal/engine/store"
)

// shortestWays ends a random graph's pages in a random order, so that long ways are often found first.
// The pages crawled must be those that a breadth-first search finds within the limit, once each.
func shortestWays(d *Driver, seed uint64) {
	const pages, maxDepth = 60, 4
	random := rand.New(rand.NewPCG(seed, 1))
	links := map[string][]string{}
	for page := range pages {
		for range 3 {
			links[fmt.Sprint(page)] = append(links[fmt.Sprint(page)], fmt.Sprint(random.IntN(pages)))
		}
	}
	depths, want := map[string]int{"0": 0}, []string{"0"}
	for i := 0; i < len(want); i++ {
		for _, link := range links[want[i]] {
			if _, seen := depths[link]; !seen && depths[want[i]] < maxDepth {
				depths[link], want = depths[want[i]]+1, append(want, link)
			}
		}
	}

	d.Start(maxDepth, 0, "0")
	var inHand []*store.Task
	for queued := 1; queued > 0; queued = d.Totals().Queued {
		for len(inHand) < queued {
			inHand = append(inHand, d.Next())
		}
		// Mostly the newest, which starves the short ways.
		i := len(inHand) - 1 - random.IntN(min(2, len(inHand)))
		task := inHand[i]
		inHand = slices.Delete(inHand, i, i+1)
		d.Equal("depth is that of a real way", task.Depth >= depths[task.Key] && task.Depth <= maxDepth, true)
		d.Finish(task, Links(links[task.Key]...))
	}
	d.Equal("pages", slices.Sorted(slices.Values(d.Drain())), slices.Sorted(slices.Values(want)))
}
