package shortcut

import (
	"regexp"
	"slices"
	"strings"
)

// noise matches a clock or a random id in a query.
var noise = regexp.MustCompile(`\d{9,}|[0-9a-fA-F-]{16,}|0\.\d+`)

// WithoutNoise returns an address less the parts of its query that differ each time.
func WithoutNoise(url string) string {
	path, query, _ := strings.Cut(url, "?")
	return path + "?" + noise.ReplaceAllString(query, "")
}

func inputKey(url string) (path, whole string) {
	url, _, _ = strings.Cut(url, "#")
	path, _, _ = strings.Cut(url, "?")
	return path, WithoutNoise(url)
}

// NoteInputs takes in the addresses on the site whose answers a page has read.
func (s *Site) NoteInputs(urls []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, url := range urls {
		_, whole := inputKey(url)
		s.inputs.Add(whole, struct{}{})
	}
}

// MoveLacksInput reports whether a full load read data of its own that the move to the same route did not ask for.
// Then some script runs only on a load, and may draw a link on another page, though it drew none on this one.
// Call it before NoteInputs for that load.
func (s *Site) MoveLacksInput(moved, loaded []string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(loaded, func(url string) bool {
		path, whole := inputKey(url)
		// What another page has read too is the app's, such as its settings.
		return !s.inputs.Contains(whole) && !slices.ContainsFunc(moved, func(other string) bool {
			otherPath, _ := inputKey(other)
			return otherPath == path
		})
	})
}
