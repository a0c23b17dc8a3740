package summary

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// DroppedClause ends a summary with the counts of dropped links.
func DroppedClause(dropped map[string]int, explained bool) string {
	switch {
	case len(dropped) == 0:
		return ""
	case explained:
		return "; dropped: " + Tally(dropped)
	}
	return "; dropped: " + Tally(dropped) + " (--explain lists them)"
}

// Tally lists counts, the largest first.
func Tally(counts map[string]int) string {
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	for i, name := range names {
		names[i] = humanize.Comma(int64(counts[name])) + " " + name
	}
	return strings.Join(names, ", ")
}

// Count returns "1 page" or "1,200 pages".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return humanize.Comma(int64(n)) + " " + noun
}

// Duration rounds a time for people.
func Duration(d time.Duration) string {
	if d < time.Minute {
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
	return d.Round(time.Second).String()
}

// StrictError says why --strict fails a run.
func StrictError(failed, incomplete int, noun string) error {
	return fmt.Errorf("--strict: %s failed, and %s incomplete", Count(failed, noun), humanize.Comma(int64(incomplete)))
}
