// Package shortcut chooses how to read a page, from what a site's full loads have shown. It does no I/O.
package shortcut

import (
	"slices"
	"sync"
)

const (
	// proof is how many full loads must agree with a shortcut before it is taken.
	proof = 2
	// mostFacts bounds what is remembered of a site. Forgetting costs only new samples.
	mostFacts = 4096
)

// A Way is how a page was read.
type Way string

// The values of a record's "rendered".
const (
	HTTP  Way = "http"
	Load  Way = "load"
	InApp Way = "in-app"
)

// A Guess is the use of a shortcut: a way of loading that is cheaper than a full load, and might give less.
type Guess struct {
	Site *Site
	Way  Way
	// ByClick is set if the app was moved by a click.
	ByClick bool
	// Brief is set if the wait passed over timers and stalled requests that have never drawn anything.
	Brief bool
}

// A Site is what full loads have shown about one origin. It is safe for concurrent use.
type Site struct {
	mu                          sync.Mutex
	pages, checkedHints, checks int
	// known has the features of the pages that have been checked against full loads.
	known map[string]bool

	templates map[Template]*trial
	drawnApps map[string]bool
	noHTTP    bool

	moves, checkedMoves, moveDebt int
	byClick, noApp                bool
	title                         string
	titles                        int // 0 for none yet, 1 while all full loads have had the same, else 2

	timers  Timers
	noBrief bool
}

// NewSite returns a site of which nothing is known.
func NewSite() *Site {
	return &Site{templates: map[Template]*trial{}, drawnApps: map[string]bool{}, known: map[string]bool{}}
}

func (s *Site) remember(features []string) {
	for _, feature := range features {
		if len(s.known) < mostFacts {
			s.known[feature] = true
		}
	}
}

// BeginCheck reports whether a page must be checked by itself, since no sample would cover it. If so, the caller
// must call EndCheck. features are what sets the page apart: one that no checked page has had is a reason.
func (g Guess) BeginCheck(features []string, blank bool) bool {
	s := g.Site
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pages++
	novel := slices.ContainsFunc(features, func(feature string) bool { return !s.known[feature] })
	switch {
	// Blank pages agree by accident, so they are evidence of nothing.
	case blank:
		features = nil
	case g.Way == InApp && (novel || s.checkedMoves < proof):
		s.checkedMoves++
	// An unfamiliar empty element is only a hint that a script fills it, and gets a share of the pages.
	case novel && s.checkedHints <= s.pages/20:
		s.checkedHints++
	default:
		return false
	}
	s.remember(features)
	s.checks++
	return true
}

// EndCheck goes with BeginCheck. Unless the page was confirmed, the next one with its features is checked too.
func (g Guess) EndCheck(features []string, confirmed bool) {
	g.Site.mu.Lock()
	defer g.Site.mu.Unlock()
	if !confirmed {
		for _, feature := range features {
			delete(g.Site.known, feature)
		}
	}
	g.Site.checks--
}

// Stands reports whether the shortcut is still trusted. That is not settled while a check is under way,
// since its page may be the one that covers others like it.
func (g Guess) Stands() (stands, settled bool) {
	s := g.Site
	s.mu.Lock()
	defer s.mu.Unlock()
	dropped := g.Brief && s.noBrief || g.Way == InApp && s.noApp || g.Way == HTTP && s.noHTTP
	return !dropped, dropped || s.checks == 0
}

// Refute ends a shortcut that a full load has disagreed with.
func (g Guess) Refute() {
	s := g.Site
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case g.Brief:
		// The brief wait may be to blame alone, so moving has to prove itself again.
		s.noBrief, s.checkedMoves = true, 0
		clear(s.known)
	case g.Way == InApp:
		s.noApp = true
	default:
		s.noHTTP = true
	}
}
