package trap

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/internal/engine/visit"
	"github.com/yoink-browser/yoink/internal/plainjson"
	"github.com/yoink-browser/yoink/internal/web/robots"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// leastNested is the fewest segments of a path that relative links have piled up.
const leastNested = 3

// A page is the state of a visit.
type page struct {
	// text is the title, the main text and the data. It is "" for a record that a 304 has kept.
	text                  string
	nofollow, hasPassword bool
	// isFile is set for a feed or another file that is read as a page. It has no place for a noindex.
	isFile bool

	// at is the address that was asked for, and final the one that answered.
	at, final *address
	source    string
	links     []link
	words     []uint64
	ownRoutes int
	// routeText is the main text of a hash route, and of a page that has some.
	routeText string

	verdict                                verdict
	isEmpty, isTool, isNested, stemIsKnown bool
	// unfolds is set for a hash route that is the page with the link to it, and more.
	unfolds bool
	// evidence is what the commit has written, by the name of its note.
	evidence map[string]evidence
}

// A link is an entry of one of the visit's batches.
type link struct {
	at    *address
	batch *visit.Batch
	index int
}

func read(ctx context.Context, v *visit.Visit) error {
	if v.Purpose != visit.FromQueue || !v.Page.IsHTML() {
		return nil
	}
	content, err := v.Page.Content(ctx)
	if err != nil {
		return err
	}
	p := visit.State[page](v)
	main := cmp.Or(content.Main, content.Text)
	*p = page{text: content.Title + " " + main, routeText: main, at: parse(v.Request.URL), isFile: v.Page.Converted() != nil}
	if len(v.Record.Data) > 0 {
		data, _ := plainjson.Marshal(v.Record.Data) // it has been JSON
		p.text += " " + string(data)
	}
	if p.at.isPlain() && len(v.Record.FinalURL) == len(v.Record.URL) {
		return nil
	}
	asked, err := v.Directives(ctx)
	p.nofollow = asked.NoFollow || strings.Contains(v.Request.Rel, "nofollow")
	p.hasPassword = p.at.isAbout(parse(v.Request.Source)) && v.Page.HasSignInForm(ctx)
	return err
}

// pageOf returns nil for a visit that is no evidence: one that failed or gave no page, at an address that was in no doubt.
func pageOf(v *visit.Visit) *page {
	p, r := visit.State[page](v), v.Record
	if p.final != nil {
		return p
	}
	if r == nil {
		return nil
	}
	p.isEmpty = r.Error != "" || p.text+r.Text == ""
	if p.isEmpty && v.Rank < doubtful {
		return nil
	}
	p.at, p.final, p.source = parse(v.Request.URL), parse(r.FinalURL), v.Request.Source
	hasViews := false
	for _, batch := range v.Found {
		for i, request := range batch.Requests {
			// A Request with a body, or a key of its own, was made on purpose.
			if batch.Aside && !batch.IsNextPage || !weburl.IsHTTP(request.UniqueKey) || request.Method != http.MethodGet {
				continue
			}
			to := parse(request.URL)
			if to.isRouteOf(p.final) {
				p.ownRoutes++
			}
			p.links, hasViews = append(p.links, link{to, batch, i}), hasViews || to.stem == p.at.stem && !to.isPlain()
		}
	}
	text := cmp.Or(p.text, r.Text)
	if p.at.repeatsSegment() && p.at.isPlain() {
		p.words = ownWords(p.at, p.at.nests(), text)
	} else if !p.at.isPlain() || hasViews {
		p.words = ownWords(p.at, p.at.stem, text)
	}
	p.text = ""
	if p.isEmpty || p.ownRoutes == 0 && !p.at.isRoute() {
		p.routeText = ""
	}
	return p
}

// judge gives the page its verdict.
func (l *learner) judge(v *visit.Visit, p *page, notes *visit.Notes) error {
	r, words := v.Record, &l.allWords
	if v.Rank == mainLine {
		words = &l.mainWords
	}
	isCopy := r.DuplicateOf != ""
	hasOwnWords := !isCopy && words.lacksAny(p.words)
	p.verdict, p.stemIsKnown = fruitful, p.at.hasOnlyTokens() && !l.allWords.lacksAny(stemMark(p.at))
	if v.Start || r.File != nil {
		return nil
	}
	if p.isEmpty {
		p.verdict = barren
		return nil
	}
	if p.at.isPlain() {
		// A copy one level down may be a translation's or a version's, with other pages below it.
		isDeepCopy := isCopy && depthOf(p.at) >= depthOf(parse(r.DuplicateOf))+2
		p.isNested = isDeepCopy || p.at.repeatsSegment()
		if p.isNested && !hasOwnWords {
			p.verdict = barren
		}
		return nil
	}
	site, err := readNote[robots.Site](notes, unindexedNote(p.at))
	if err != nil {
		return err
	}
	isDisowned := r.NoIndex && p.nofollow && site.Disowns(r.FinalURL, r.Canonical)
	isAside := p.at.hasNamespace || v.Rank >= doubtful || p.at.isAbout(parse(p.source)) || strings.Contains(v.Request.Rel, "nofollow")
	isTool := p.hasPassword && !hasOwnWords || isDisowned && isAside || p.isFile && v.Rank == behindTool
	p.isTool = isTool
	if hasOwnWords && !isTool {
		return nil
	}
	leads, err := l.leadsSomewhereNew(p, notes, isCopy || isTool)
	switch {
	case leads:
	case isTool:
		p.verdict = tool
	case isCopy && parse(r.DuplicateOf).stem == p.at.stem:
		p.verdict = copied
	default:
		p.verdict = barren
	}
	return err
}

func depthOf(at *address) int {
	return len(slices.DeleteFunc(slices.Clone(at.segments), func(segment string) bool { return segment == "" }))
}

// leadsSomewhereNew reports whether the page has a link that is new to the queue, and no view of itself or of a barren kind.
func (l *learner) leadsSomewhereNew(p *page, notes *visit.Notes, onlyPlain bool) (bool, error) {
	for _, link := range p.links {
		if !link.at.isPlain() {
			kind := l.evidenceOf(kindNote(link.at))
			// Where one program serves all pages, a single parameter names each as a path would.
			namesPage := len(link.at.parameters) == 1 && kind.paysOff() && !link.at.hasPageNumber && !link.at.hasDate && p.isTool
			isView := onlyPlain || link.at.stem == p.final.stem || kind.Barren > kind.Fruitful
			if isView && !namesPage || link.at.isAbout(p.final) {
				continue
			}
		}
		if known, err := notes.Has(link.batch.Entries[link.index].Key); !known || err != nil {
			return err == nil, err
		}
	}
	return false, nil
}
