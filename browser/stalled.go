package browser

import (
	"maps"
	"slices"
	"sync"
	"time"
)

// stalledFor is how long a stalled script stays blocked before it gets another chance.
const stalledFor = time.Minute

// stalledScripts remembers third parties' scripts that stopped a page from being parsed. A request
// can't be cut off once it is sent, so the page is loaded again with them blocked, as are the next pages.
type stalledScripts struct {
	mu    sync.Mutex
	since map[string]time.Time
}

// stallError ends the wait for a page whose parser is stuck.
type stallError struct{ urls []string }

func (*stallError) Error() string { return "a third party's script has stalled" }

func (s *stalledScripts) set(urls []string, stalled bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.since == nil {
		s.since = map[string]time.Time{}
	}
	for _, url := range urls {
		delete(s.since, workKey(url))
		if stalled {
			s.since[workKey(url)] = now()
		}
	}
}

func (s *stalledScripts) has(url string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, found := s.since[workKey(url)]
	return found
}

// list returns the keys to block.
func (s *stalledScripts) list() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	for key, since := range s.since {
		if time.Since(since) > stalledFor {
			delete(s.since, key)
		}
	}
	return slices.Sorted(maps.Keys(s.since))
}
