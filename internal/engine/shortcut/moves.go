package shortcut

import "cmp"

const (
	// movesToLearnFrom is how many in-app moves wait in full, to show which of their timers matter.
	movesToLearnFrom = 4
	// failedMoves is how many more moves must fail than work before a site gets no more of their kind.
	failedMoves = 3
	// firstPause is how many pages go without moves after that. Each further pause is four times as long.
	firstPause = 32
	// movesToPayOff is from when on most moves must pass without a check of their own.
	movesToPayOff = 40
)

// The movers that any app is tried with, in this order. A framework may name its own.
const History, Click = "history", "click"

// moving is how a site's moves have fared.
type moving struct {
	moves, checkedMoves, confirmedMoves, moveDebt int
	byClick                                       bool
	// noApp is set for good, once a move has been wrong with nothing to show for it.
	noApp bool
	// pause counts down the pages until moves are tried again.
	pause, lastPause int
}

// A Plan has the shortcuts that the browser may take, as live.Plan documents them.
type Plan struct {
	Mover string
	Learn bool
	Skip  []string
}

// Plan returns the shortcuts for the site's next rendered page. mover is its framework's, if that has one.
func (s *Site) Plan(mayMove bool, mover string) Plan {
	s.mu.Lock()
	defer s.mu.Unlock()
	var plan Plan
	if s.pause = max(s.pause-1, 0); mayMove && !s.noApp && s.pause == 0 {
		if plan.Mover = cmp.Or(mover, History); mover == "" && s.byClick {
			plan.Mover = Click
		}
	}
	if !s.noBrief && (plan.Mover == "" || s.moves == 0 || s.moves >= movesToLearnFrom) {
		plan.Skip = s.timers.Skippable()
	}
	plan.Learn = !s.noBrief && len(plan.Skip) == 0 && (plan.Mover == "" || s.moves < movesToLearnFrom)
	return plan
}

// Learn takes in what a page has shown about its timers.
func (s *Site) Learn(useful, fruitless []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.timers.Learn(useful, fruitless)
}

// A Move is the evidence that an app went to a route.
type Move struct {
	Mover string
	// Retitled is set if the app wrote the title, or has the one of a route that the server has drawn.
	Redrew, Retitled bool
	// Troubled is set if the page threw, or went without a request.
	Troubled bool
	Title    string
}

// NoteTitle takes in the title of a full load.
func (s *Site) NoteTitle(title string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.titles == 0 {
		s.title, s.titles = title, 1
	} else if title != s.title {
		s.titles = 2
	}
}

// JudgeMove reports whether the app visibly went to the route. A title that it left alone may be the
// last route's, unless every page of the site has that one.
func (s *Site) JudgeMove(move Move) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pause > 0 || move.Mover == History && s.byClick {
		return false // the site has given up on that kind of move meanwhile
	}
	s.moves++
	worked := move.Redrew && !move.Troubled && (move.Retitled || s.titles == 1 && move.Title == s.title)
	if worked {
		s.moveDebt = max(s.moveDebt-1, -4*failedMoves)
	} else if s.moveDebt++; s.moveDebt >= failedMoves {
		s.giveUpOn(move.Mover)
	}
	return worked
}

// countCheckedMove stops the moves of a site whose every page is different, since each would be loaded in full as well.
func (s *Site) countCheckedMove() {
	if s.checkedMoves++; s.moves >= movesToPayOff && 2*s.checkedMoves > s.moves {
		s.giveUpOn("")
	}
}

// giveUpOn goes from moves through the history to clicks, and from any others to a pause, since the fault may pass.
// What comes next must prove itself anew.
func (s *Site) giveUpOn(mover string) {
	next := moving{byClick: mover == History, noApp: s.noApp, lastPause: s.lastPause}
	if !next.byClick {
		next.pause = max(firstPause, 4*s.lastPause)
		next.lastPause = next.pause
	}
	s.moving = next
	clear(s.known)
}
