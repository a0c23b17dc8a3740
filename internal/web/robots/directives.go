package robots

import (
	"slices"
	"strings"
)

// Directives are what a page asks of crawlers.
type Directives struct{ NoIndex, NoFollow bool }

// takeValues are the directives that have a colon, and so look like a crawler's name.
var takeValues = []string{"unavailable_after", "max-snippet", "max-image-preview", "max-video-preview"}

// ParseDirectives reads X-Robots-Tag headers and the contents of robots meta elements. Those that name another crawler don't count.
func ParseDirectives(values []string, crawler string) (d Directives) {
	for _, value := range values {
		applies := true
		for part := range strings.SplitSeq(strings.ToLower(value), ",") {
			if name, rest, found := strings.Cut(part, ":"); found && !slices.Contains(takeValues, strings.TrimSpace(name)) && !strings.Contains(strings.TrimSpace(name), " ") {
				applies, part = strings.TrimSpace(name) == crawler, rest
			}
			words := strings.Fields(part)
			none := applies && len(words) == 1 && words[0] == "none"
			d.NoIndex = d.NoIndex || none || applies && slices.Contains(words, "noindex")
			d.NoFollow = d.NoFollow || none || applies && slices.Contains(words, "nofollow")
		}
	}
	return d
}
