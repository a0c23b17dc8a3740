// Package shortcut chooses how to read a page, from what a site's full loads have shown. It does no I/O.
package shortcut

import (
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/yoink-browser/yoink/selectors"
)

const (
	// proof is how many full loads must agree with a shortcut before it is taken.
	proof = 2
	// doubtWeight is how many full loads must agree to make up for one that has not.
	doubtWeight = 4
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
	// Mover is how the app was moved.
	Mover string
	// Brief is set if the wait passed over timers and stalled requests that have never drawn anything.
	Brief bool
	// epoch is the site's when the page was read.
	epoch int
}

// Features are what sets a page apart. One that no checked page has had is a reason to check this one.
type Features struct {
	// Signs are in the page's own HTML: the shape of its state, and where a move drew something else.
	Signs []string
	// Leftovers are the places of links that stayed from the route before.
	Leftovers []string
	// Hints are empty elements that a script might fill. They get a share of the pages.
	Hints []string
}

func (f Features) all() []string { return slices.Concat(f.Signs, f.Leftovers, f.Hints) }

// A Site is what full loads have shown about one origin. It is safe for concurrent use.
type Site struct {
	mu                          sync.Mutex
	pages, checkedHints, checks int
	// known has the features of the pages that have been checked against full loads.
	known map[string]bool
	// vouching has the check that is under way for each feature that is known on its strength alone.
	vouching map[string]*Check
	// doubts counts, for each way, how many more samples have disagreed than agreed.
	doubts map[Way]int
	// epoch grows when a check fails to vouch for the pages that were read meanwhile.
	epoch int

	templates map[Template]*trial
	// variants counts the templates that differ in their scripts alone.
	variants    map[variantsKey]int
	drawnShells map[string]bool
	noHTTP      bool
	lookedUp    map[string]bool
	lookups     []*selectors.Selector

	moving
	inputs *simplelru.LRU[string, struct{}]
	title  string
	titles int // 0 for none yet, 1 while all full loads have had the same, else 2

	timers  Timers
	noBrief bool
}

// NewSite returns a site of which nothing is known.
func NewSite() *Site {
	inputs, _ := simplelru.NewLRU[string, struct{}](mostFacts/4, nil) // the size is positive
	return &Site{
		templates: map[Template]*trial{}, variants: map[variantsKey]int{}, drawnShells: map[string]bool{}, lookedUp: map[string]bool{},
		known: map[string]bool{}, vouching: map[string]*Check{}, doubts: map[Way]int{}, inputs: inputs,
	}
}

func (s *Site) remember(features []string) {
	for _, feature := range features {
		if len(s.known) < mostFacts {
			s.known[feature] = true
		}
	}
}

// A Check is the full load of a page that no sample would cover.
type Check struct {
	// novel has the features that it is the first to vouch for.
	novel []string
	// reliedOn is set once another page has passed on its strength.
	reliedOn bool
	// Foreseen is set if a shortcut that has proved itself meets a page that shows itself to be different.
	// A disagreement then says nothing against the other pages.
	Foreseen bool
}

// BeginCheck returns nil unless the page must be checked by itself. Otherwise the caller must call EndCheck.
func (g *Guess) BeginCheck(features Features, blank bool) *Check {
	s := g.Site
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pages++
	g.epoch = s.epoch
	novel := func(list []string) bool {
		return slices.ContainsFunc(list, func(feature string) bool { return !s.known[feature] })
	}
	check := new(Check)
	switch {
	// Blank pages agree by accident, so they are evidence of nothing.
	case blank:
		features = Features{}
	case g.Way == InApp && (novel(features.Signs) || novel(features.Leftovers) || s.checkedMoves < proof):
		check.Foreseen = s.confirmedMoves >= proof && novel(features.Signs)
		s.countCheckedMove()
	case novel(features.Signs):
		check.Foreseen = g.Way == HTTP
	case novel(features.Hints) && s.checkedHints <= s.pages/20:
		check.Foreseen = g.Way == HTTP
		s.checkedHints++
	default:
		for _, feature := range features.all() {
			if other := s.vouching[feature]; other != nil {
				other.reliedOn = true
			}
		}
		return nil
	}
	check.novel = slices.DeleteFunc(features.all(), func(feature string) bool { return s.known[feature] })
	s.remember(check.novel)
	for _, feature := range check.novel {
		s.vouching[feature] = check
	}
	s.checks++
	return check
}

// EndCheck goes with BeginCheck. Unless the page was confirmed, the next one with its features is checked too,
// and the pages that have passed on the strength of this check do not stand.
func (g Guess) EndCheck(check *Check, confirmed bool) {
	s := g.Site
	s.mu.Lock()
	defer s.mu.Unlock()
	s.checks--
	maps.DeleteFunc(s.vouching, func(_ string, other *Check) bool { return other == check })
	switch {
	case confirmed && g.Way == InApp:
		s.confirmedMoves++
	case !confirmed:
		for _, feature := range check.novel {
			delete(s.known, feature)
		}
		if check.reliedOn || !check.Foreseen {
			s.epoch++
		}
		if s.confirmedMoves < proof {
			s.checkedMoves = s.confirmedMoves
		}
	}
}

// Stands reports whether the shortcut is still trusted. That is not settled while a check is under way,
// since its page may be the one that covers others like it.
func (g Guess) Stands() (stands, settled bool) {
	s := g.Site
	s.mu.Lock()
	defer s.mu.Unlock()
	dropped := g.epoch != s.epoch || g.Brief && s.noBrief || g.Way == InApp && s.noApp || g.Way == HTTP && s.noHTTP
	return !dropped, dropped || s.checks == 0
}

// Confirm takes in that a full load has agreed with the shortcut.
func (g Guess) Confirm() {
	g.Site.mu.Lock()
	defer g.Site.mu.Unlock()
	g.Site.doubts[g.Way] = max(0, g.Site.doubts[g.Way]-1)
}

// Refute takes in that a full load has disagreed, for no reason that the page showed. No page that is held by then stands.
// It may be one odd page, so it takes a second before the shortcut ends.
func (g Guess) Refute() {
	s := g.Site
	s.mu.Lock()
	defer s.mu.Unlock()
	s.epoch++
	s.doubts[g.Way] += doubtWeight
	switch {
	case g.Brief:
		// The brief wait may be to blame alone, so moving has to prove itself again.
		s.noBrief, s.checkedMoves, s.confirmedMoves = true, 0, 0
		clear(s.known)
	case s.doubts[g.Way] <= doubtWeight:
	case g.Way == InApp:
		s.noApp = true
	default:
		s.noHTTP = true
	}
}
