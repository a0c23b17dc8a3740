package maincontent

import (
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
)

const (
	// Content is an article if at least this share of its text is prose. In a listing, links and dates are the content.
	articleShare = 0.4
	// Nothing that has more than this share of an article's text is clutter.
	clutterShare = 0.3
	// A block with more than this share of its text in links leads elsewhere.
	teaserShare = 0.75
)

// removeClutter removes what is set among the paragraphs of an article.
func removeClutter(content, heading *box) {
	if content.prose < articleShare*content.text || content.prose < passageLength {
		return
	}
	// In a manual, a list of links is part of the text, and "date" or "author" is a name in an API.
	if element.Find(content.node, atom.Pre, atom.Code) != nil {
		return
	}
	content.prune(func(b *box) bool {
		if b.text > clutterShare*content.text || b.contains(heading) || b.inSentence() || b.parent.is(atom.Td) || b.parent.is(atom.Tr) {
			return false
		}
		return moveCaption(b) || isDetail(b) || isTeaser(b)
	})
	content.measure(false)
	removeLastHeadings(content, heading)
}

// moveCaption makes the caption of a picture its title, where it does not break into the text. It reports whether it did.
func moveCaption(b *box) bool {
	if !b.is(atom.Figcaption) && !captionWords.HasAny(b.names) || element.Find(b.node, atom.Img) != nil {
		return false
	}
	for figure := b.parent; figure != nil && figure.text < b.text+passageLength; figure = figure.parent {
		if img := element.Find(figure.node, atom.Img); img != nil {
			element.Set(img, "title", element.Text(b.node))
			return true
		}
	}
	return false
}

func isDetail(b *box) bool {
	return b.text < passageLength/2 && b.parent.own < labelLength && (detailWords.HasAny(b.names) || b.is(atom.Time))
}

func isTeaser(b *box) bool {
	switch b.node.DataAtom {
	case atom.Li, atom.Dt, atom.Dd, atom.Table, atom.Thead, atom.Tbody, atom.Tr:
		return false
	}
	return element.IsBlock(b.node) && element.HeadingLevel(b.node) == 0 && b.paragraph == 0 && b.linked > teaserShare*b.text
}

// removeLastHeadings removes the headings of parts that are gone, such as "More stories".
func removeLastHeadings(b, heading *box) (empty bool) {
	for i := len(b.children) - 1; i >= 0 && b.own == 0; i-- {
		switch child := b.children[i]; {
		case child == heading || child.is(atom.Img):
			return false
		case element.HeadingLevel(child.node) > 0 && child.paragraph == 0:
			element.Remove(child.node)
		case !removeLastHeadings(child, heading):
			return false
		}
	}
	return b.own == 0
}
