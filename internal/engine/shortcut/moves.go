package shortcut

const (
	// movesToLearnFrom is how many in-app moves wait in full, to show which of their timers matter.
	movesToLearnFrom = 4
	// failedMoves is how many more moves must fail than work before a site gets no more of their kind.
	failedMoves = 3
)

// A Plan has the shortcuts that the browser may take, as live.Plan documents them.
type Plan struct {
	Move, ByClick, Learn bool
	Skip                 []string
}

// Plan returns the shortcuts for the site's next rendered page.
func (s *Site) Plan(mayMove bool) Plan {
	s.mu.Lock()
	defer s.mu.Unlock()
	plan := Plan{Move: mayMove && !s.noApp, ByClick: s.byClick}
	if !s.noBrief && (!plan.Move || s.moves == 0 || s.moves >= movesToLearnFrom) {
		plan.Skip = s.timers.Skippable()
	}
	plan.Learn = !s.noBrief && len(plan.Skip) == 0 && (!plan.Move || s.moves < movesToLearnFrom)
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
	ByClick, Redrew, Retitled bool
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
	if move.ByClick != s.byClick {
		return false // the site has given up on that kind of move meanwhile
	}
	s.moves++
	worked := move.Redrew && !move.Troubled && (move.Retitled || s.titles == 1 && move.Title == s.title)
	if worked {
		s.moveDebt = max(s.moveDebt-1, -4*failedMoves)
	} else if s.moveDebt++; s.moveDebt >= failedMoves {
		s.giveUpOnMoves()
	}
	return worked
}

// giveUpOnMoves goes from moves through the history to clicks, which must prove themselves anew, and from those to none.
func (s *Site) giveUpOnMoves() {
	if s.byClick {
		s.noApp = true
		return
	}
	s.byClick, s.moves, s.checkedMoves, s.moveDebt = true, 0, 0, 0
	clear(s.known)
}
