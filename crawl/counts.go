package crawl

import (
	"context"
	"strings"

	"github.com/yoink-browser/yoink/internal/engine/store"
)

// Counts are the totals of a crawl, across resumes and workers.
type Counts struct {
	// Done is the number of records, and Failed of those with an error.
	Done, Failed int
	// Queued is the number of Requests still to be made.
	// At the end, they are those past MaxPages or MaxTime, or of a host that was given up on.
	Queued int
	// Dropped counts the links that were not followed, by reason.
	Dropped map[string]int
	// Traps counts those that were dropped as a learned trap, by its shape. A shape is a pattern for Options.FollowTraps.
	Traps map[string]int
}

func countsOf(ctx context.Context, reader store.Reader) (Counts, error) {
	stored, err := reader.Counts(ctx)
	counts := Counts{Done: stored.Done, Failed: stored.Failed, Queued: stored.Queued, Dropped: map[string]int{}}
	for name, count := range stored.Dropped {
		reason, shape, isGroup := strings.Cut(name, " ")
		counts.Dropped[reason] += count
		if !isGroup {
			continue
		}
		if counts.Traps == nil {
			counts.Traps = map[string]int{}
		}
		counts.Traps[shape] = count
	}
	return counts, err
}
