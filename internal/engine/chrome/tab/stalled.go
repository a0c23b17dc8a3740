package tab

import (
	"maps"
	"slices"
	"sync"
	"time"
)

// stalledFor is how long a stalled script stays blocked before it gets another chance.
const stalledFor = time.Minute

// StalledScripts remembers third parties' scripts that stopped a page from being parsed. A request
// can't be cut off once it is sent, so the page is loaded again with them blocked, as are the next pages.
type StalledScripts struct {
	mu    sync.Mutex
	since map[string]time.Time
}

// Set blocks the scripts, or lets them load again.
func (s *StalledScripts) Set(urls []string, stalled bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.since == nil {
		s.since = map[string]time.Time{}
	}
	for _, url := range urls {
		delete(s.since, WorkKey(url))
		if stalled {
			s.since[WorkKey(url)] = time.Now()
		}
	}
}

// Has reports whether the script is blocked.
func (s *StalledScripts) Has(url string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, found := s.since[WorkKey(url)]
	return found
}

// list returns the keys to block.
func (s *StalledScripts) list() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	for key, since := range s.since {
		if time.Since(since) > stalledFor {
			delete(s.since, key)
		}
	}
	return slices.Sorted(maps.Keys(s.since))
}
