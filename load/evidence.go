package load

import (
	"sync"
	"sync/atomic"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

const (
	// proof is how many full loads must agree with a shortcut before it is taken.
	proof = 2
	// mostSites and mostFacts bound what is remembered. Forgetting costs only new samples.
	mostSites, mostFacts = 1000, 4096
	// movesToLearnFrom is how many in-app moves wait in full, to show which of their timers matter.
	movesToLearnFrom = 4
	// failedMoves is how many more moves must fail than work before a site gets no more of their kind.
	failedMoves = 3
)

// sites holds the evidence for each origin.
type sites struct {
	mu       sync.Mutex
	byOrigin map[string]*site
	samples  sampler
}

func (s *sites) of(url string) *site {
	origin := weburl.Origin(url)
	s.mu.Lock()
	defer s.mu.Unlock()
	if found := s.byOrigin[origin]; found != nil {
		return found
	}
	if s.byOrigin == nil || len(s.byOrigin) >= mostSites {
		s.byOrigin = map[string]*site{}
	}
	s.byOrigin[origin] = &site{
		templates: map[template]*trial{}, drawnShells: map[string]bool{}, known: map[string]bool{},
		useful: map[string]bool{}, fruitless: map[string]int{},
	}
	return s.byOrigin[origin]
}

// A shortcut is a way of loading that is cheaper than a full load, and might give less.
type shortcut struct {
	way string
	// byClick is set if the app is moved by a click.
	byClick bool
	// brief is set if the wait passes over timers and stalled requests that have never drawn anything.
	brief bool
}

// A site is what full loads have shown about one origin.
type site struct {
	needsBrowser atomic.Bool
	// checking is read-locked by each guess that is being checked by itself.
	checking sync.RWMutex

	mu                  sync.Mutex
	pages, checkedHints int
	// known has the features of the pages that have been checked against full loads.
	known map[string]bool

	templates   map[template]*trial
	drawnShells map[string]bool
	noHTTP      bool

	moves, checkedMoves, moveDebt int
	byClick, noApp                bool
	title                         string
	titles                        int // 0 for none yet, 1 while all full loads have had the same, else 2

	useful    map[string]bool
	fruitless map[string]int
	noBrief   bool
}

func (s *site) remember(features []string) {
	for _, feature := range features {
		if len(s.known) < mostFacts {
			s.known[feature] = true
		}
	}
}

// wantsCheck reports whether a guess must be checked by itself, since no sample would speak for it.
// Its check then speaks for others like it, so the caller holds s.checking until that is done.
func (s *site) wantsCheck(g *guess) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pages++
	novel := false
	for _, feature := range g.features {
		novel = novel || !s.known[feature]
	}
	switch {
	case g.shortcut.way == viaApp && (novel || s.checkedMoves < proof):
		s.checkedMoves++
	// An unfamiliar empty element is only a hint that a script fills it, and gets a share of the pages.
	case novel && s.checkedHints <= s.pages/20:
		s.checkedHints++
	default:
		return false
	}
	s.remember(g.features)
	return true
}

// allows reports whether the shortcut still stands, once the checks that are under way have ended.
func (s *site) allows(c shortcut) bool {
	s.checking.Lock()
	defer s.checking.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	dropped := c.brief && s.noBrief || c.way == viaApp && s.noApp || c.way == viaHTTP && s.noHTTP
	return !dropped
}

// drop ends a shortcut that a full load has disagreed with.
func (s *site) drop(c shortcut) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case c.brief:
		// The brief wait may be to blame alone, so moving has to prove itself again.
		s.noBrief, s.checkedMoves = true, 0
		clear(s.known)
	case c.way == viaApp:
		s.noApp = true
	default:
		s.noHTTP = true
	}
}
