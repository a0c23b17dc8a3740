package trap

import (
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/internal/engine/visit"
)

// An API explorer is one long page, with a hash link for each part that unfolds it where it stands. Those are anchors, and no
// pages. The routes of a list with a pane of details look alike, but they all draw in one place.
const (
	// manyRoutes is how many hash routes a document must have, before they are in doubt.
	manyRoutes = 100
	// mostFolds is how many places its routes must have unfolded, while none did anything else.
	mostFolds = 8
	// labelLength is the most bytes that unfolding may take away, as when "Show more" goes.
	labelLength = 24
	// chancePrefix is how far a place may seem to move, since the added text can start as that after it does.
	chancePrefix = 3
)

// folds is what the routes of one document have shown. It is kept in the store.
type folds struct {
	Routes int
	// Places has the offsets at which a route has added text to the page that led to it.
	Places []int
	// HasPages is set once a route has shown something else, or if the crawl starts at the document and so is about its parts.
	HasPages bool
}

// A foldedPage is kept for the routes that it leads to, for as long as they may be anchors.
type foldedPage struct {
	Text   string
	Routes int
}

func foldsNote(at *address) string { return "folds " + at.document() }
func foldedNote(url string) string { return "folded " + url }

func (f *folds) addPlace(place int) {
	isNear := func(other int) bool { return max(place-other, other-place) <= chancePrefix }
	if len(f.Places) < mostFolds && !slices.ContainsFunc(f.Places, isNear) {
		f.Places = append(f.Places, place)
	}
}

func (f *folds) areAnchors() bool {
	return !f.HasPages && f.Routes >= manyRoutes && len(f.Places) >= mostFolds
}

// placeOfInsertion reports whether after is before, with text added at one place.
func placeOfInsertion(before, after string) (place int, found bool) {
	for place < min(len(before), len(after)) && before[place] == after[place] {
		place++
	}
	return place, strings.HasSuffix(after[place:], before[min(place+labelLength, len(before)):])
}

// reviewFolds takes in a page that is a hash route, or has some of its own.
func (p *page) reviewFolds(v *visit.Visit, notes *visit.Notes) error {
	name := foldsNote(p.final)
	known, err := readNote[folds](notes, name)
	if err != nil || known.HasPages {
		return err
	}
	known.HasPages = v.Start
	var source foldedPage
	if p.at.isRouteOf(parse(p.source)) {
		if source, err = readNote[foldedPage](notes, foldedNote(p.source)); err != nil {
			return err
		}
	}
	if source.Text != "" && source.Text != p.routeText {
		var place int
		place, p.unfolds = placeOfInsertion(source.Text, p.routeText)
		known.HasPages = !p.unfolds
		known.addPlace(place)
	}
	// A page with no more routes than its source leads to none that is new.
	if p.ownRoutes > source.Routes && !known.HasPages {
		known.Routes += p.ownRoutes - source.Routes
		writeNote(notes, foldedNote(v.Record.URL), foldedPage{p.routeText, p.ownRoutes})
	}
	writeNote(notes, name, known)
	p.evidence[name] = evidence{areAnchors: known.areAnchors()}
	return nil
}
