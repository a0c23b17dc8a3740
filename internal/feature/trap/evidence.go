package trap

import "slices"

// How long the evidence must be.
const (
	// mostBarren is how many pages of a family in a row may give nothing new. Dates get longer, since archives have quiet times.
	mostBarren, mostBarrenDates = 100, 250
	// mostBarrenCalendars is how many times that the calendars of one folder may take between them.
	mostBarrenCalendars = 8
	// mostBehindTools is the same for the links of tools. It is shorter, since the site itself has said not to follow them.
	// Each of them that gives something earns toolsPerFind more.
	mostBehindTools, toolsPerFind = 30, 10
	// A kind of address is only a tool once it has been one mostTools times, for leastToolSources pages.
	mostTools, leastToolSources = 8, 3
	// mostCopies is how many addresses with a token may have been, in a row, only copies of the page at their path.
	mostCopies = 30
)

// A verdict says what a page has given.
type verdict int

const (
	// fruitful pages have words of their own, or lead somewhere new.
	fruitful verdict = iota
	barren
	// copied pages are barren, and equal a page at their own path.
	copied
	// tool pages are barren whatever they say: an editor, a history or a sign-in form.
	tool
)

// evidence is what the pages of a family, or of a kind, have given. It is kept in the store.
type evidence struct {
	Fruitful, Barren int
	// Streak counts the barren pages since the last fruitful one, and a copy twice. Stem is theirs, or "" if they have several.
	Streak int
	Stem   string
	// Sources has the first pages that a tool of this kind was for.
	Sources []string
	// Copies counts the copied pages since the last fruitful one. Varies is set once one path has had two contents.
	Copies int
	Varies bool
	// areAnchors is for the hash routes of a document.
	areAnchors bool
}

func (e *evidence) add(p *page) {
	if p.verdict == fruitful {
		e.Fruitful++
		e.Streak, e.Copies, e.Varies = 0, 0, e.Varies || p.stemIsKnown
		return
	}
	if e.Streak == 0 {
		e.Stem = p.at.stem
	} else if e.Stem != p.at.stem {
		e.Stem = ""
	}
	e.Barren++
	e.Streak++
	switch p.verdict {
	case copied:
		// A copy is stronger evidence than a page with no new word.
		e.Copies++
		e.Streak++
	case tool:
		if len(e.Sources) < leastToolSources && !slices.Contains(e.Sources, p.source) {
			e.Sources = append(e.Sources, p.source)
		}
	}
}

func (e evidence) isKnown() bool { return e.Fruitful+e.Barren > 0 }

// paysOff protects a kind, whatever the rest of its family does.
func (e evidence) paysOff() bool { return e.Fruitful > e.Barren }

// isOnlyTools allows for a form's first sight, at which its words are new.
func (e evidence) isOnlyTools() bool {
	return e.Barren >= mostTools && len(e.Sources) >= leastToolSources && e.Fruitful <= 2
}

// hasSpentTools is for the evidence of all that an origin's tools have led to.
func (e evidence) hasSpentTools() bool { return e.Barren >= mostBehindTools+toolsPerFind*e.Fruitful }

func (e evidence) isOnlyCopies() bool { return e.Copies >= mostCopies && !e.Varies && e.Stem == "" }
