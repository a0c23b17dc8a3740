package shortcut

import (
	"regexp"
	"slices"

	"github.com/yoink-browser/yoink/selectors"
)

// mostLookups bounds the selectors that each plain page is searched for.
const mostLookups = 300

// madeUp matches a selector that a library has made up to test the browser, as jQuery does, or that names one page's own element.
var madeUp = regexp.MustCompile(`\d{4,}`)

// NoteLookups takes in the CSS selectors that a page's scripts have looked up.
func (s *Site) NoteLookups(lookups []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, css := range lookups {
		if s.lookedUp[css] || len(s.lookedUp) >= mostLookups || madeUp.MatchString(css) {
			continue
		}
		s.lookedUp[css] = true
		if selector, err := selectors.Parse("css=" + css); err == nil {
			s.lookups = append(s.lookups, selector)
		}
	}
}

// Lookups returns those selectors. A plain page that is the first to match one has something for a script to work on.
func (s *Site) Lookups() []*selectors.Selector {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clip(s.lookups)
}
