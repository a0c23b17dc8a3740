package product

import (
	"cmp"
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
	"github.com/yoink-browser/yoink/internal/page/markdown"
	"github.com/yoink-browser/yoink/internal/page/number"
)

// A page is a tree as one text, in which each place leads back to its element.
type page struct {
	tree markdown.Tree
	// text has a line for each block.
	text   string
	pieces []piece
	// address is the page's own, and for a saved page the one that it names.
	address, canonical, title string
	meta                      map[string]string
	scripts                   []string
	items, images, links      []*html.Node
	// ids has the values of the form fields that name a product.
	ids []string
	// hasBuyName is set if an element is named as a buy button is, whatever its language.
	hasBuyName bool
	titles     []heading

	heading heading
	amounts []amount
	// button is the closest one to buy with, or nil.
	button *piece
	cards  map[*html.Node]bool
	// firstCard is where the first card after the heading starts, or 0.
	firstCard int
}

// A piece is a text node, or the label of an input.
type piece struct {
	start, end int
	parent     *html.Node
	setting
}

// A setting is what a piece has from the elements around it.
type setting struct {
	hidden, struck, disabled, inControl, inLink bool
	// aside is the nearest element that has the name of a menu, a cart or a list of other products.
	aside *html.Node
	// shown counts the bytes of visible text before the piece, other than those of links and controls.
	shown int
}

var (
	unread        = element.NewVocabulary("script style template noscript select textarea svg iframe")
	asideElements = element.NewVocabulary("nav footer dialog")
	asideWords    = element.NewVocabulary(`nav navbar menu megamenu footer minicart related recommended recommendations
		similar upsell upsells crosssell accessories recently viewed sponsored carousel modal popup popover newsletter reviews`)
)

type reader struct {
	*page
	out []byte
	// gap is what parts the next piece from the last.
	gap   byte
	shown int
}

func readPage(tree markdown.Tree) *page {
	r := &reader{page: &page{tree: tree, meta: map[string]string{}}}
	r.walk(tree.Root, setting{})
	r.text, r.address = string(r.out), tree.Base
	r.canonical = cmp.Or(r.canonical, r.meta["og:url"])
	if !strings.HasPrefix(r.address, "http") {
		r.address = r.canonical
	}
	return r.page
}

func (r *reader) walk(n *html.Node, s setting) {
	if n.Type == html.TextNode {
		r.write(n.Data, n.Parent, s)
		return
	}
	isElement := n.Type == html.ElementNode
	if isElement && !r.note(n, s) {
		return
	}
	isApart := isElement && r.tree.SetsApart(n)
	if isApart {
		r.gap = '\n'
	}
	if isElement {
		s = r.within(n, s)
	}
	if kind := element.Attr(n, "type"); n.DataAtom == atom.Input && (kind == "submit" || kind == "button" || kind == "image") {
		r.gap = '\n'
		r.write(cmp.Or(element.Attr(n, "value"), element.Attr(n, "alt")), n, s)
	}
	first := len(r.pieces)
	for child := range n.ChildNodes() {
		r.walk(child, s)
	}
	if isElement && len(r.pieces) > first {
		r.noteTitle(n, first)
	}
	if isApart {
		r.gap = '\n'
	}
}

// note keeps what an element says about the page, and reports whether its children are text.
func (r *reader) note(n *html.Node, s setting) bool {
	if element.Has(n, "itemscope") || element.Has(n, "itemprop") || element.Has(n, "itemtype") {
		r.items = append(r.items, n)
	}
	switch n.DataAtom {
	case atom.Title:
		r.title = cmp.Or(r.title, squeeze(element.Text(n)))
		return false
	case atom.Meta:
		name := strings.ToLower(cmp.Or(element.Attr(n, "property"), element.Attr(n, "name")))
		r.meta[name] = cmp.Or(r.meta[name], squeeze(element.Attr(n, "content")))
	case atom.Link:
		if element.Attr(n, "rel") == "canonical" {
			r.canonical = cmp.Or(r.canonical, element.Attr(n, "href"))
		}
	case atom.Script:
		if strings.HasPrefix(strings.ToLower(element.Attr(n, "type")), "application/ld+json") {
			r.scripts = append(r.scripts, element.Text(n))
		}
	case atom.Input:
		if skuWords.HasAny(element.Words(element.Attr(n, "name"))) {
			r.ids = append(r.ids, element.Attr(n, "value"))
		}
	case atom.Img:
		if !s.hidden {
			r.images = append(r.images, n)
		}
	case atom.A:
		if leadsAway(n) {
			r.links = append(r.links, n)
		}
	}
	return !unread[n.Data]
}

func leadsAway(n *html.Node) bool {
	href := element.Attr(n, "href")
	return n.DataAtom == atom.A && href != "" && href[0] != '#' && !strings.HasPrefix(href, "javascript:") || strings.HasPrefix(href, "#/")
}

func (r *reader) within(n *html.Node, s setting) setting {
	words := namesOf(n)
	// A saved page lacks its style sheets.
	hiddenByName := !r.tree.Rendered && slices.ContainsFunc(strings.Fields(element.Attr(n, "class")), func(class string) bool {
		return class == "hide" ||
			strings.HasSuffix(class, "hidden") && !strings.Contains(class, "overflow") && !strings.Contains(class, ":")
	})
	s.hidden = s.hidden || hiddenByName || r.tree.Hides(n)
	s.struck = s.struck || r.tree.Strikes(n) || strings.Contains(element.Attr(n, "style"), "line-through")
	s.disabled = s.disabled || element.Has(n, "disabled") || element.Attr(n, "aria-disabled") == "true"
	s.inControl = s.inControl || n.DataAtom == atom.Button || n.DataAtom == atom.Input || n.DataAtom == atom.A ||
		slices.Contains(words, "button") || slices.Contains(words, "btn")
	r.hasBuyName = r.hasBuyName || !s.hidden && buyWords.HasAny(words)
	s.inLink = s.inLink || leadsAway(n)
	if asideElements[n.Data] || asideWords.HasAny(words) {
		s.aside = n
	}
	return s
}

// namesOf includes the hooks for tests, which are all that is left to read where classes are generated.
func namesOf(n *html.Node) (words []string) {
	for _, a := range n.Attr {
		if a.Key == "class" || a.Key == "id" || a.Key == "itemprop" || a.Key == "data-qa" || strings.HasPrefix(a.Key, "data-test") {
			words = append(words, element.Words(a.Val)...)
		}
	}
	return words
}

func (r *reader) write(raw string, parent *html.Node, s setting) {
	text := squeeze(raw)
	if first, _ := utf8.DecodeRuneInString(raw); unicode.IsSpace(first) && r.gap == 0 {
		r.gap = ' '
	}
	if text == "" {
		return
	}
	last, _ := utf8.DecodeLastRune(r.out)
	first, _ := utf8.DecodeRuneInString(text)
	switch {
	case r.isCents(text, parent):
		r.out = append(r.out, number.CentsMark...)
	// Two numbers side by side are not one in thousands.
	case unicode.IsDigit(last) && unicode.IsDigit(first):
		r.out = append(r.out, '\n')
	case r.gap != 0:
		r.out = append(r.out, r.gap)
	case element.IsAlphanumeric(last) && (element.IsAlphanumeric(first) || unicode.Is(unicode.Sc, first) && len(text) > 3):
		r.out = append(r.out, ' ')
	}
	s.shown = r.shown
	r.pieces = append(r.pieces, piece{len(r.out), len(r.out) + len(text), parent, s})
	r.out, r.gap = append(r.out, text...), 0
	if !s.hidden && !s.inLink {
		r.shown += min(len(text), 80)
	}
	if end, _ := utf8.DecodeLastRuneInString(raw); unicode.IsSpace(end) {
		r.gap = ' '
	}
}

var (
	cents      = regexp.MustCompile(`^\d\d ?(?:\p{Sc}|\pL{2,3}\.?)?$`)
	wholeUnits = regexp.MustCompile(`\d\s?[.,€]?$`)
)

// isCents knows two digits that stand in an element of their own, after the rest of a price.
func (r *reader) isCents(text string, parent *html.Node) bool {
	if len(text) > 9 || !cents.MatchString(text) || !wholeUnits.Match(r.out[max(0, len(r.out)-6):]) {
		return false
	}
	return r.gap == 0 || parent.DataAtom == atom.Sup || centsWords.HasAny(namesOf(parent))
}

func squeeze(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\u200e' || r == '\u200f' }), " ")
}

// pieceAt returns the piece that has an offset of the text, or the next one.
func (p *page) pieceAt(offset int) *piece {
	index := sort.Search(len(p.pieces), func(i int) bool { return p.pieces[i].end > offset })
	return &p.pieces[min(index, len(p.pieces)-1)]
}

func (p *page) textOf(at *piece) string { return p.text[at.start:at.end] }

// distance is how much there is to read between the heading and a piece. What comes before the heading is farther.
func (p *page) distance(at *piece) int {
	if at.shown < p.heading.shown {
		return 150 + 2*(p.heading.shown-at.shown)
	}
	return at.shown - p.heading.shown
}

// isForeign reports whether a piece is about something else than the heading.
func (p *page) isForeign(at *piece) bool {
	return at.aside != nil && !p.heading.within[at.aside] || p.isInCard(at.parent)
}
