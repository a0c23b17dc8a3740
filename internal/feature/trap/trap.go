// Package trap learns which shapes of address keep giving nothing new, visits them last, and stops them on long evidence.
//
// What makes a trap endless is that pages with nothing new lead to more of their like. So the links that can be cut are those
// of such pages. A link of a page that has content is followed, unless its kind has only ever been a tool or a copy.
package trap

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/engine/scope"
	"github.com/yoink-browser/yoink/internal/engine/store"
	"github.com/yoink-browser/yoink/internal/engine/visit"
	"github.com/yoink-browser/yoink/internal/web/robots"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// The ranks of links.
const (
	// mainLine has the paths, the simple queries and the paginations that they lead to. None is ever cut.
	mainLine = iota
	// late has the other views of a page that has content.
	late
	// doubtful links are followed for as long as their family gives something.
	doubtful
	// behindTool links are on an editor, a history or the like. They are followed for as long as any on their origin gives something.
	behindTool
)

// mostShapes bounds the evidence in memory. The store has all.
const mostShapes = 10_000

type learner struct {
	// exempt match the links to follow whatever the evidence.
	exempt []filters.Pattern
	// known has the evidence as this process last stored it, by the name of its note.
	known *lru.Cache[string, evidence]
	// A page of the main line is compared only with others of it, so that a list's sorts don't make its own pages look old.
	allWords, mainWords vocabulary
}

// Feature comes after the one that marks duplicates.
func Feature(exempt []filters.Pattern) visit.Feature {
	l := &learner{exempt: exempt}
	l.known, _ = lru.New[string, evidence](mostShapes) // the size is positive
	return visit.Feature{Read: read, Recall: recall, Review: l.review, Stored: l.learn, Skip: l.skip}
}

func familyNote(family string) string { return "family " + family }
func kindNote(at *address) string     { return "kind " + at.kind() }

func toolsNote(at *address) string { return "tools " + at.origin }

// unindexedNote has a robots.Site, if a start page of the origin has noindex.
func unindexedNote(at *address) string { return "unindexed " + at.origin }

// readNote returns the zero value for a note that has not been written.
func readNote[T any](notes *visit.Notes, name string) (value T, err error) {
	note := notes.Notes[name]
	if note == nil {
		return value, nil
	}
	if err := json.Unmarshal(note, &value); err != nil {
		return value, fmt.Errorf("a note in the checkpoint is damaged: %w", err)
	}
	return value, nil
}

func writeNote(notes *visit.Notes, name string, value any) {
	note, _ := json.Marshal(value) // plain data
	notes.Set(name, note)
}

func recall(v *visit.Visit) (names []string) {
	p := pageOf(v)
	if p == nil {
		return nil
	}
	if p.routeText != "" {
		names = append(names, foldsNote(p.final), foldedNote(p.source))
	}
	switch {
	case !p.at.isPlain():
		names = append(names, familyNote(p.at.family()), kindNote(p.at), toolsNote(p.at), unindexedNote(p.at))
	case len(p.at.segments) >= leastNested:
		names = append(names, familyNote(p.at.nests()))
	}
	return names
}

func (l *learner) review(v *visit.Visit, notes *visit.Notes) error {
	p := pageOf(v)
	if p == nil {
		return nil
	}
	if v.Start && v.Record.NoIndex {
		writeNote(notes, unindexedNote(p.final), robots.Site{Unindexed: true, NamesCanonical: v.Record.Canonical != ""})
	}
	if err := l.judge(v, p, notes); err != nil {
		return err
	}
	var names []string
	switch {
	case !p.at.isPlain() && v.Rank == behindTool:
		names = []string{toolsNote(p.at), kindNote(p.at)}
	case !p.at.isPlain():
		names = []string{familyNote(p.at.family()), kindNote(p.at)}
	case len(p.at.segments) >= leastNested && (p.isNested || v.Rank == doubtful):
		names = []string{familyNote(p.at.nests())}
	}
	p.evidence = map[string]evidence{}
	for _, name := range names {
		e, err := readNote[evidence](notes, name)
		if err != nil {
			return err
		}
		e.add(p)
		writeNote(notes, name, e)
		p.evidence[name] = e
	}
	if p.routeText != "" {
		if err := p.reviewFolds(v, notes); err != nil {
			return err
		}
	}
	for _, link := range p.links {
		rank := l.rankOf(link, p, v.Rank)
		link.batch.Entries[link.index].Rank = rank
		if why := l.whyCut(link.at, p.final, rank); why.Reason != "" {
			link.batch.Refuse(link.index, why)
		}
	}
	return nil
}

func (l *learner) learn(v *visit.Visit) {
	p := pageOf(v)
	if p == nil {
		return
	}
	for name, e := range p.evidence {
		l.known.Add(name, e)
	}
	l.allWords.learn(p.words)
	if v.Rank == mainLine {
		l.mainWords.learn(p.words)
	}
	if p.at.hasOnlyTokens() {
		l.allWords.learn(stemMark(p.at))
	}
}

// stemMark is the word that says that a stem has been visited with a token.
func stemMark(at *address) []uint64 { return []uint64{hashOf(at.stem, "")} }

func (l *learner) evidenceOf(name string) evidence {
	e, _ := l.known.Get(name)
	return e
}

// rankOf takes the rank of the page that has the link.
func (l *learner) rankOf(link link, from *page, own int) int {
	at, isFruitful := link.at, from.verdict == fruitful
	switch {
	case slices.ContainsFunc(l.exempt, func(pattern filters.Pattern) bool { return pattern.Match(at.url) }):
		return mainLine
	case at.isPlain():
		if from.isNested && !isFruitful && len(at.segments) >= len(from.at.segments) {
			return doubtful
		}
		// They may be the folded parts of one long page.
		if (from.ownRoutes >= manyRoutes || from.unfolds) && at.isRouteOf(from.final) {
			return late
		}
		return mainLine
	// An index may show one branch of its tree at a time.
	case from.isTool && at.descendsFrom(from.final):
		return doubtful
	case from.isTool && !at.turnsPageOf(from.final), !isFruitful && own == behindTool:
		return behindTool
	case !isFruitful:
		return doubtful
	case at.turnsPageOf(from.final):
		return min(own, late)
	// Each sort or filter that shows something new has as many more.
	case at.stem == from.final.stem && len(from.final.parameters) > 1:
		return doubtful
	}
	kind := l.evidenceOf(kindNote(at))
	isView := at.stem == from.final.stem || len(at.parameters) > 1 || at.hasOnlyTokens() || at.isAbout(from.final)
	if isView || kind.Barren > kind.Fruitful {
		return late
	}
	return mainLine
}

// whyCut returns the zero Refusal for a link that is still worth a visit.
func (l *learner) whyCut(at, source *address, rank int) visit.Refusal {
	if rank == mainLine {
		return visit.Refusal{}
	}
	if at.isRouteOf(source) && l.evidenceOf(foldsNote(at)).areAnchors {
		return refusal(at.document() + "#*")
	}
	var kind evidence
	if !at.isPlain() {
		kind = l.evidenceOf(kindNote(at))
	}
	isCopy := kind.isOnlyCopies() && at.hasOnlyTokens() && !l.allWords.lacksAny(stemMark(at))
	if isCopy || kind.isOnlyTools() && at.isAbout(source) {
		return refusal(at.kind())
	}
	if rank == late || kind.paysOff() {
		return visit.Refusal{}
	}
	if rank == behindTool {
		// A namespace that has not been tried may hold articles.
		isUntried := len(at.parameters) == 0 && !kind.isKnown()
		isToolsTool := kind.isKnown() && at.isAbout(source)
		if !isUntried && (isToolsTool || kind.isOnlyTools() || l.evidenceOf(toolsNote(at)).hasSpentTools()) {
			return refusal(at.family())
		}
		return visit.Refusal{}
	}
	shape, most := at.family(), mostBarren
	family := l.evidenceOf(familyNote(shape))
	if at.hasDate {
		most = mostBarrenDates
	}
	// A kind that has not been tried gets its chance for longer.
	if !at.isPlain() && !kind.isKnown() {
		most *= 2
	}
	// A calendar beside each page of a site has a family for each.
	isSiteWide := at.hasDate && kind.Streak >= mostBarrenCalendars*mostBarrenDates
	if isSiteWide {
		return refusal(at.kind())
	}
	if family.Streak < most {
		return visit.Refusal{}
	}
	if family.Stem == at.stem && !at.hasDate {
		shape = at.stem + strings.TrimPrefix(shape, at.folder())
	}
	return refusal(shape)
}

// globSigns would mean something else in a pattern than they do in an address.
var globSigns = regexp.MustCompile(`[*\[\]{}\\']+`)

// refusal names a shape by a pattern that matches its addresses.
func refusal(shape string) visit.Refusal {
	return visit.Refusal{Reason: scope.Trap, Group: globSigns.ReplaceAllString(weburl.Mask(shape), "*")}
}

func (l *learner) skip(task *store.Task) visit.Refusal {
	if task.Rank == mainLine {
		return visit.Refusal{}
	}
	entry, err := visit.DecodeEntry(task.Entry)
	if err != nil {
		return visit.Refusal{} // its visit says so
	}
	return l.whyCut(parse(entry.Request.URL), parse(entry.Request.Source), task.Rank)
}
