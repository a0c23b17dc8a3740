package maincontent

import (
	"cmp"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
)

const (
	// labelLength is the length up to which a text is more likely a label than a sentence.
	labelLength = 30
	// labelWeight is how far labels count as prose. Listings and products have little else.
	labelWeight = 0.2
	// itemWeight is the same for the items of lists and the cells of tables.
	itemWeight = 0.5
)

// A box is an element, with measures of the text in it. Lengths are in letters.
type box struct {
	node     *html.Node
	parent   *box
	children []*box
	// place counts the elements before this one.
	place int
	// doubted are the children that were set aside for their names. They are still in the tree.
	doubted []*box
	// hasWords is set if words stand directly in the element.
	hasWords bool
	// image is the first in the element. isDataRow is set for a row, once it is known.
	image     *html.Node
	isDataRow *bool
	// names are the words of the element's class, id and the like.
	names []string
	// own is the text directly in the element.
	own float64
	// text is all that is in the element, and linked is the part of it in links.
	text, linked float64
	// prose is the text that reads as sentences: what each paragraph has beyond a label's length, less its links.
	prose float64
	// paragraph is the prose of the element itself, without that of the blocks in it.
	paragraph float64
}

func newBox(n *html.Node, parent *box, count *int) *box {
	b := &box{node: n, parent: parent, names: namesOf(n), place: *count}
	*count++
	for child := range n.ChildNodes() {
		if child.Type == html.TextNode {
			b.own += length(child.Data)
			b.hasWords = b.hasWords || element.HasWords(child)
		} else {
			inner := newBox(child, b, count)
			b.children, b.image = append(b.children, inner), cmp.Or(b.image, inner.image)
		}
	}
	if b.is(atom.Img) {
		b.image = n
	}
	return b
}

// length counts letters. An ideograph says as much as several.
func length(text string) (letters float64) {
	for _, r := range text {
		if r >= 0x2e80 && unicode.IsLetter(r) {
			letters += 3
		} else if r > ' ' {
			letters++
		}
	}
	return letters
}

// measure updates the lengths, and returns the unlinked text that belongs to the paragraph around b.
func (b *box) measure(inLink bool) (inline float64) {
	isLink := b.is(atom.A) && element.Has(b.node, "href") && !isSelfLink(b)
	inLink = inLink || isLink
	b.text, b.linked, b.prose = b.own, 0, 0
	if inLink {
		b.linked = b.own
	} else {
		inline = b.own
	}
	for _, child := range b.children {
		inline += child.measure(inLink)
		b.text += child.text
		b.linked += child.linked
		b.prose += child.prose
	}
	if isLink {
		// A long link is the title of something, and a short one is an entry in a menu.
		b.prose += labelWeight * max(0, b.text-labelLength*2/3)
	}
	if !element.IsBlock(b.node) {
		return inline
	}
	b.paragraph = max(0, inline-labelLength)
	if b.is(atom.Td) || b.is(atom.Th) || b.is(atom.Li) {
		b.prose += max(inline*itemWeight, inline-labelLength)
	} else {
		b.prose += max(inline*labelWeight, inline-labelLength)
	}
	return 0
}

// isSelfLink knows a heading that links to itself.
func isSelfLink(a *box) bool {
	return element.HeadingLevel(a.parent.node) > 0 && strings.HasPrefix(element.Attr(a.node, "href"), "#")
}

func (b *box) is(tag atom.Atom) bool { return b.node.DataAtom == tag }

func (b *box) role() string { return element.Attr(b.node, "role") }

func (b *box) isMain() bool { return b.is(atom.Main) || b.role() == "main" }

// elementBefore returns nil for a first child.
func (b *box) elementBefore() *html.Node {
	before := b.node.PrevSibling
	for before != nil && before.Type != html.ElementNode {
		before = before.PrevSibling
	}
	return before
}

func (b *box) contains(other *box) bool {
	for other != nil && other != b {
		other = other.parent
	}
	return other != nil
}

// walk visits the boxes below b in document order, and goes into those for which visit returns true.
func (b *box) walk(visit func(*box) bool) {
	for _, child := range b.children {
		if visit(child) {
			child.walk(visit)
		}
	}
}

// prune removes the boxes below b that are unwanted, and leaves the measures as they were.
func (b *box) prune(unwanted func(*box) bool) {
	b.detach(unwanted, func(child *box) { element.Remove(child.node) })
}

// doubt is prune for the search alone. If such a box turns out to be inside the content, settleDoubts decides.
func (b *box) doubt(unwanted func(*box) bool) {
	b.detach(unwanted, func(child *box) { child.parent.doubted = append(child.parent.doubted, child) })
}

func (b *box) detach(unwanted func(*box) bool, then func(*box)) {
	var kept []*box
	for _, child := range b.children {
		if unwanted(child) {
			then(child)
			continue
		}
		kept = append(kept, child)
		child.detach(unwanted, then)
	}
	b.children = kept
}
