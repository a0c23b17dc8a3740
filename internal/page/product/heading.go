package product

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
)

// A heading is the place where the page names its product.
type heading struct {
	node         *html.Node
	text         string
	start, shown int
	isHidden     bool
	// within has the elements around it.
	within map[*html.Node]bool
}

var titleWords = element.NewVocabulary("title name titel titre titolo titulo")

// noteTitle keeps an element that could be the heading. Its pieces start at first.
func (r *reader) noteTitle(n *html.Node, first int) {
	at := r.pieces[first]
	level := element.HeadingLevel(n)
	if len(r.out)-at.start > 400 || (level == 0 || level > 3) && (at.inLink || !titleWords.HasAny(namesOf(n))) {
		return
	}
	var words []string
	for _, piece := range r.pieces[first:] {
		if piece.hidden == at.hidden || !piece.hidden {
			words = append(words, string(r.out[piece.start:piece.end]))
		}
	}
	isHidden := !slices.ContainsFunc(r.pieces[first:], func(p piece) bool { return !p.hidden })
	if at.hidden && !isHidden {
		words = words[1:]
	}
	r.titles = append(r.titles, heading{node: n, text: strings.Join(words, " "), start: at.start, shown: at.shown, isHidden: isHidden})
}

// findHeading takes the one that is most like the page's titles, and the names in its markup.
func (p *page) findHeading(names []string) {
	var known []map[string]bool
	for _, name := range append([]string{p.title, p.meta["og:title"]}, names...) {
		known = append(known, pairsOf(name))
	}
	best := 0.3
	for _, h := range p.titles {
		score, own := 0.0, pairsOf(h.text)
		for _, name := range known {
			score = max(score, overlap(own, name))
		}
		if h.node.DataAtom == atom.H1 {
			score += 0.35
		}
		if h.isHidden {
			score -= 0.2
		}
		if score > best+0.02 {
			p.heading, best = h, score
		}
	}
	if p.heading.node == nil {
		p.heading = p.textLike(known[0])
	}
	if p.heading.node == nil {
		return
	}
	p.heading.within = map[*html.Node]bool{p.heading.node: true}
	for above := range p.heading.node.Ancestors() {
		p.heading.within[above] = true
	}
}

// textLike finds the heading of a page that marks none.
func (p *page) textLike(title map[string]bool) (h heading) {
	best := 0.5
	for i := range p.pieces {
		at := &p.pieces[i]
		if at.hidden || at.inLink || at.end-at.start > len(p.title) {
			continue
		}
		if score := overlap(pairsOf(p.textOf(at)), title); score > best {
			h, best = heading{node: at.parent, text: p.textOf(at), start: at.start, shown: at.shown}, score
		}
	}
	return h
}

// likeness runs from 0 to 1. It goes by pairs of letters, which suits scripts with no spaces too.
func likeness(a, b string) float64 { return overlap(pairsOf(a), pairsOf(b)) }

func pairsOf(text string) map[string]bool {
	pairs, last := map[string]bool{}, ' '
	for _, r := range strings.ToLower(text[:min(len(text), 400)]) {
		if element.IsAlphanumeric(r) {
			pairs[string([]rune{last, r})], last = true, r
		}
	}
	return pairs
}

func overlap(a, b map[string]bool) float64 {
	shared := 0
	for pair := range a {
		if b[pair] {
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(1, len(a)+len(b)))
}

// findCards marks the items of lists of other products: three or more like siblings, each with a price and a link.
func (p *page) findCards() {
	priced, linked := map[*html.Node]bool{}, map[*html.Node]bool{}
	mark := func(set map[*html.Node]bool, n *html.Node) {
		for ; n != nil && !set[n]; n = n.Parent {
			set[n] = true
		}
	}
	for _, a := range p.amounts {
		mark(priced, a.parent)
	}
	for _, link := range p.links {
		mark(linked, link)
	}
	type kind struct {
		parent     *html.Node
		tag, class string
	}
	siblings := map[kind][]*html.Node{}
	for n := range priced {
		if linked[n] && !p.heading.within[n] && element.Find(n, atom.Img, atom.H2, atom.H3, atom.H4) != nil {
			class, _, _ := strings.Cut(strings.TrimSpace(element.Attr(n, "class")), " ")
			key := kind{n.Parent, n.Data, strings.TrimRight(class, "0123456789")}
			siblings[key] = append(siblings[key], n)
		}
	}
	p.cards = map[*html.Node]bool{}
	for key, alike := range siblings {
		// The rows of a layout are alike too, and one of them has the heading.
		isLayout := p.heading.within[key.parent] && p.heading.node.Parent != key.parent && len(alike) < 5
		for _, n := range alike {
			p.cards[n] = len(alike) >= 3 && !isLayout
		}
	}
	for _, a := range p.amounts {
		if a.Start > p.heading.start && !a.hidden && p.isInCard(a.parent) {
			p.firstCard = a.Start
			return
		}
	}
}

func (p *page) isInCard(n *html.Node) bool {
	for ; n != nil; n = n.Parent {
		if p.cards[n] {
			return true
		}
	}
	return false
}

// cardsComeFirst is so on a listing, whose heading leads to other products and not to a price.
func (p *page) cardsComeFirst(price price, stock stock) bool {
	isOffer := price.isMarked || price.isShown && (stock.canBuy || stock.says != "")
	return p.firstCard > 0 && (!isOffer || p.firstCard < price.start)
}
