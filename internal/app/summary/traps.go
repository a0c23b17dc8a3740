package summary

import (
	"cmp"
	"fmt"
	"log/slog"
	"maps"
	"slices"
)

// mostTrapsShown keeps a large site's traps from burying the summary.
const mostTrapsShown = 20

// LogTraps names each shape of address that a crawl has stopped, the largest first.
func LogTraps(log *slog.Logger, traps map[string]int) {
	shapes := slices.SortedFunc(maps.Keys(traps), func(a, b string) int { return cmp.Or(traps[b]-traps[a], cmp.Compare(a, b)) })
	for _, shape := range shapes[:min(len(shapes), mostTrapsShown)] {
		const message = "trap: %s dropped, since their like gave nothing new: --follow-trap '%s' follows them"
		log.Info(fmt.Sprintf(message, Count(traps[shape], "link"), shape), "trap", shape, "links", traps[shape])
	}
	if more := len(shapes) - mostTrapsShown; more > 0 {
		log.Info(Count(more, "smaller trap")+" too: --log-format json names them all", "traps", traps)
	}
}
