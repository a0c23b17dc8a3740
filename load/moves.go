package load

import (
	"slices"

	"github.com/yoink-browser/yoink/internal/visit"
)

// planFor sets the shortcuts that the browser may take.
func (s *site) planFor(plan *visit.Plan, mayMove bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	plan.Move, plan.ByClick = mayMove && !s.noApp, s.byClick
	if !s.noBrief && (!plan.Move || s.moves == 0 || s.moves >= movesToLearnFrom) {
		for key, count := range s.fruitless {
			if count >= proof && !s.useful[key] {
				plan.Skip = append(plan.Skip, key)
			}
		}
	}
	plan.Learn = !s.noBrief && len(plan.Skip) == 0 && (!plan.Move || s.moves < movesToLearnFrom)
}

// learn takes in what a page has shown about its timers.
func (s *site) learn(report *visit.Report) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, key := range slices.Concat(report.Useful, report.Misjudged) {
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
func (s *site) judgeMove(report *visit.Report, byClick bool, title string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if byClick != s.byClick {
		return false // the site has given up on that kind of move meanwhile
	}
	s.moves++
	worked := report.Redrew && !report.Threw && !report.Incomplete && (report.Retitled || s.titles == 1 && title == s.title)
	if worked {
		s.moveDebt = max(s.moveDebt-1, -4*failedMoves)
	} else if s.moveDebt++; s.moveDebt >= failedMoves {
		s.giveUpOnMoves()
	}
	return worked
}

// giveUpOnMoves goes from moves through the history to clicks, which must prove themselves anew, and from those to none.
func (s *site) giveUpOnMoves() {
	if s.byClick {
		s.noApp = true
		return
	}
	s.byClick, s.moves, s.checkedMoves, s.moveDebt = true, 0, 0, 0
	clear(s.known)
}
