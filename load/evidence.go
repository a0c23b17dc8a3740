package load

import (
	"crypto/sha256"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/yoink-browser/yoink/internal/visit"
	"github.com/yoink-browser/yoink/internal/weburl"
)

const (
	// proof is how many full loads must agree with a shortcut before it is taken.
	proof = 2
	// mostSites and mostFacts bound what is remembered. Forgetting costs only new samples.
	mostSites, mostFacts = 1000, 4096
	// movesToLearnFrom is how many in-app moves wait in full, to show which of their timers matter.
	movesToLearnFrom = 4
	// failedMoves is how many more moves must fail than work before a site gets no more.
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
	// brief is set if the wait passes over timers and stalled requests that have never drawn anything.
	brief bool
}

// A template is a kind of page that plain HTTP may do for.
type template struct {
	scripts      [sha256.Size]byte
	shape, label string
}

// A trial counts the full loads of a template that agreed with its plain HTML.
type trial struct {
	agreed, running int
	refuted         bool
	// done is closed and replaced as each load ends.
	done chan struct{}
}

// A site is what full loads have shown about one origin.
type site struct {
	needsBrowser atomic.Bool

	mu            sync.Mutex
	pages, checks int
	// known has the features of the pages that full loads have agreed with.
	known map[string]bool

	templates   map[template]*trial
	drawnShells map[string]bool
	noHTTP      bool

	moves, agreedMoves, moveDebt int
	noApp                        bool
	title                        string
	titles                       int // 0 for none yet, 1 while all full loads have had the same, else 2

	useful    map[string]bool
	fruitless map[string]int
	noBrief   bool
}

// shapeOf returns a URL's path and parameter names, with the last segment and those with digits as wildcards.
func shapeOf(url string) string {
	parts := weburl.Split(url)
	segments := strings.Split(strings.TrimSuffix(parts.Path, "/"), "/")
	for i, segment := range segments {
		if i > 0 && (i == len(segments)-1 || i > 1 || strings.ContainsAny(segment, "0123456789")) {
			segments[i] = "*"
		}
	}
	shape := strings.Join(segments, "/")
	for pair := range strings.SplitSeq(strings.TrimPrefix(parts.Query, "?"), "&") {
		name, _, _ := strings.Cut(pair, "=")
		shape += "&" + name
	}
	// The server never sees a route in the fragment, so its HTML can't be the route's.
	return shape + parts.Fragment[:min(2, len(parts.Fragment))]
}

// A standing is what to do with a page of some template.
type standing int

const (
	unfit standing = iota
	proven
	onTrial // the caller must end the trial
	pending // other pages are on trial
)

func (s *site) standingOf(t template, shell string) (standing, *trial, <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.noHTTP || s.drawnShells[shell] {
		return unfit, nil, nil
	}
	found := s.templates[t]
	if found == nil {
		if len(s.templates) >= mostFacts {
			clear(s.templates)
		}
		found = &trial{done: make(chan struct{})}
		s.templates[t] = found
	}
	switch {
	case found.refuted:
		return unfit, nil, nil
	case found.agreed >= proof:
		return proven, nil, nil
	case found.agreed+found.running >= proof:
		return pending, nil, found.done
	}
	found.running++
	return onTrial, found, nil
}

func (s *site) endTrial(t *trial, p *Page, shell string, agreed bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	t.running--
	if agreed {
		t.agreed++
		s.remember(p.activity.Mounts)
	} else if t.refuted = true; len(s.drawnShells) < mostFacts {
		s.drawnShells[shell] = true
	}
	close(t.done)
	t.done = make(chan struct{})
}

func (s *site) remember(features []string) {
	for _, feature := range features {
		if len(s.known) < mostFacts {
			s.known[feature] = true
		}
	}
}

// planFor sets the shortcuts that the browser may take.
func (s *site) planFor(plan *visit.Plan, mayMove bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	plan.Move = mayMove && !s.noApp
	if !s.noBrief && (!plan.Move || s.moves == 0 || s.moves >= movesToLearnFrom) {
		for key, count := range s.fruitless {
			if count >= proof && !s.useful[key] {
				plan.Skip = append(plan.Skip, key)
			}
		}
	}
	plan.Learn = !s.noBrief && len(plan.Skip) == 0 && (!plan.Move || s.moves < movesToLearnFrom)
}

// learn takes in the timers of a page that was waited for in full.
func (s *site) learn(report *visit.Report) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, key := range report.Useful {
		// A key that ends up skipped must be known to be useful, so there is no limit on those.
		if _, candidate := s.fruitless[key]; candidate || len(s.useful) < mostFacts {
			s.useful[key] = true
		}
	}
	for _, key := range report.Fruitless {
		if _, counted := s.fruitless[key]; counted || len(s.fruitless) < mostFacts/16 {
			s.fruitless[key]++
		}
	}
}

// noteTitle takes in the title of a full load.
func (s *site) noteTitle(title string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.titles == 0 {
		s.title, s.titles = title, 1
	} else if title != s.title {
		s.titles = 2
	}
}

// judgeMove reports whether the app visibly went to the route. A title that it left alone may be the
// last route's, unless every page of the site has that one.
func (s *site) judgeMove(report *visit.Report, title string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.moves++
	worked := report.Redrew && !report.Threw && !report.Incomplete && (report.Retitled || s.titles == 1 && title == s.title)
	if worked {
		s.moveDebt = max(s.moveDebt-1, -4*failedMoves)
	} else if s.moveDebt++; s.moveDebt >= failedMoves {
		s.noApp = true
	}
	return worked
}

// wantsCheck reports whether a guess must be checked by itself, since no sample would speak for it.
func (s *site) wantsCheck(g *guess) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pages++
	novel := false
	for _, feature := range g.features {
		novel = novel || !s.known[feature]
	}
	if g.shortcut.way == viaApp {
		return novel || s.agreedMoves < proof
	}
	// An unfamiliar empty element is only a hint that a script fills it, and gets a share of the pages.
	return novel && s.checks <= 1+s.pages/16
}

// allows reports whether the shortcut has not been dropped.
func (s *site) allows(c shortcut) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	dropped := c.brief && s.noBrief || c.way == viaApp && s.noApp || c.way == viaHTTP && s.noHTTP
	return !dropped
}

// settle takes in a full load's verdict on a guess.
func (s *site) settle(g *guess, agreed, blank bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.checks++
	switch {
	case agreed && !blank:
		s.remember(g.features)
		if g.shortcut.way == viaApp {
			s.agreedMoves++
		}
	case agreed:
	case g.shortcut.brief:
		// The brief wait may be to blame alone, so moving has to prove itself again.
		s.noBrief, s.agreedMoves = true, 0
	case g.shortcut.way == viaApp:
		s.noApp = true
	default:
		s.noHTTP = true
	}
}
