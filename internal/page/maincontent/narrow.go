package maincontent

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
)

// An element scores its share of the page's prose, and these.
const (
	// noisePenalty is for its share of the page's other text, and sizePenalty for its share of all text.
	noisePenalty = 0.15
	sizePenalty  = 0.3
	// paragraphBonus is for the prose of its own paragraphs, and bodyBonus for being named as an article's body.
	paragraphBonus = 0.3
	bodyBonus      = 0.15
)

// narrow returns the element that holds the content.
func narrow(root *box) *box {
	if root.prose == 0 {
		return root
	}
	best, bestScore := root, score(root, root)
	root.walk(func(b *box) bool {
		if b.prose == 0 || b.is(atom.P) || b.is(atom.Pre) || b.is(atom.Table) && isDataTable(b) {
			return false
		}
		if s := score(b, root); s >= bestScore && canStandAlone(b) {
			best, bestScore = b, s
		}
		return true
	})
	// A few labels are no evidence of where the content is. A page that has only those may be a list of links.
	for best.prose < passageLength/2 && !best.isMain() && best.parent != nil {
		best = best.parent
	}
	return widen(best)
}

func isDataTable(b *box) bool {
	return element.Find(b.node, atom.Th) != nil && element.Find(b.node, atom.Table) == nil
}

func canStandAlone(b *box) bool {
	switch b.node.DataAtom {
	case atom.Tr, atom.Tbody, atom.Li, atom.Ul, atom.Ol, atom.Dd, atom.Blockquote, atom.Details:
		return false
	}
	return element.HeadingLevel(b.node) == 0
}

func score(b, root *box) float64 {
	paragraphs := b.paragraph
	for _, child := range b.children {
		paragraphs += child.paragraph
	}
	s := (b.prose+paragraphBonus*paragraphs)/root.prose - (noisePenalty*(b.text-b.prose)+sizePenalty*b.text)/root.text
	if element.Attr(b.node, "itemprop") == "articleBody" || bodyWords.HasAny(b.names) {
		s += bodyBonus * b.prose / root.prose
	}
	return s
}

// widen keeps one long section, post or card from standing for all of them.
func widen(best *box) *box {
	for b := best; b.parent != nil && !b.isMain(); b = b.parent {
		for _, sibling := range b.parent.children {
			if sibling != b && continues(sibling, b) {
				best = b.parent
				break
			}
		}
	}
	return best
}

// continues reports whether sibling is more of the same document as b: one of its kind, or code, or the text above a section.
func continues(sibling, b *box) bool {
	if sibling.text == 0 {
		return false
	}
	class := element.Attr(b.node, "class")
	alike := sibling.node.Data == b.node.Data && element.Attr(sibling.node, "class") == class && (class != "" || b.is(atom.Section))
	// An introduction is not all of a page that has a table or a listing beside it.
	if (b.parent.isMain() || b.parent.is(atom.Article)) && sibling.place > b.place && isCollection(sibling) {
		return true
	}
	return isSectionOf(sibling, b) || alike && sibling.prose > b.prose/5 && sibling.linked < sibling.text/2 ||
		(sibling.is(atom.Pre) || element.Find(sibling.node, atom.Pre) != nil) ||
		sibling.is(atom.P) && sibling.paragraph > 0 && (b.is(atom.Section) || b.prose < 3*passageLength)
}

// isSectionOf knows a text in which headings and their bodies take turns. The bodies' classes differ in a level at most.
func isSectionOf(sibling, b *box) bool {
	kind := func(b *box) string { return strings.TrimRight(element.Attr(b.node, "class"), "0123456789") }
	return kind(b) != "" && kind(sibling) == kind(b) && followsHeading(sibling) && followsHeading(b)
}

func followsHeading(b *box) bool {
	before := b.elementBefore()
	return before != nil && element.HeadingLevel(before) > 0
}

// isCollection reports whether b is little else than a table of data, or many items of one kind.
func isCollection(b *box) bool {
	const fewestItems = 8
	for {
		if b.is(atom.Table) {
			return isDataTable(b)
		}
		alike := 0
		for _, child := range b.children {
			if middle := b.children[len(b.children)/2].node; child.text > 0 && child.node.Data == middle.Data {
				alike++
			}
		}
		bulk := slices.IndexFunc(b.children, func(child *box) bool { return child.text > b.text*0.8 })
		if alike >= fewestItems || bulk < 0 {
			return alike >= fewestItems
		}
		b = b.children[bulk]
	}
}

// scope returns the <article> that the heading is in, if it has a text, since others are teasers or the next stories.
func scope(root, heading *box, discussion bool) *box {
	if heading == nil || discussion || !heading.is(atom.H1) {
		return root
	}
	for b := heading.parent; b != nil && b.node.Parent != nil; b = b.parent {
		if b.is(atom.Article) && b.prose > 3*passageLength && slices.Contains(slices.Collect(b.node.Ancestors()), root.node) {
			b.parent = nil // So that widen stops here.
			return b
		}
	}
	return root
}
