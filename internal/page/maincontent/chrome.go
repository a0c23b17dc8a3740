package maincontent

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
)

const (
	// Markup and names can mislead, so an element is spared if it has more than this share of the page's prose.
	landmarkShare = 0.7
	nameShare     = 0.5
	// passageLength is enough prose for an element to be worth reading by itself.
	passageLength = 300
)

// removeChrome removes what surrounds the content. It reports whether the page is a discussion, which it is
// if it says so or has little but comments.
func removeChrome(root, heading *box, discussion bool) bool {
	var main *box
	root.walk(func(b *box) bool {
		if b.isMain() && (main == nil || b.prose > main.prose) {
			main = b
		}
		return true
	})
	if main != nil && main.prose < passageLength && !main.contains(heading) {
		main = nil
	}
	remove := func(how func(func(*box) bool), unwanted func(*box) bool, share float64) {
		how(func(b *box) bool {
			switch {
			case !unwanted(b) || b.parent.is(atom.Tr) && b.inDataTable() || b == heading || b.contains(main):
				return false
			case b.contains(heading) && b.prose > max(passageLength, root.prose/10):
				return false
			case main != nil && main.contains(heading) && !main.contains(b):
				return true
			}
			return b.prose <= share*root.prose && b.text < root.text
		})
		root.measure(false)
	}
	root.walk(keepByline)
	remove(root.prune, isLandmark, landmarkShare)
	removePageTurners(root)
	isComments := func(b *box) bool {
		return commentWords.HasAny(b.names) && element.IsBlock(b.node) && !b.contains(heading)
	}
	comments := proseIn(root, isComments)
	rest := root.prose - comments
	if discussion = discussion || rest < 2*passageLength && comments > rest/2; !discussion {
		remove(root.doubt, isComments, 1)
	}
	remove(root.prune, isControl, nameShare)
	remove(root.doubt, func(b *box) bool {
		return isNamed(b, chromeWords) || isNamed(b, signatureWords) && (discussion || !looksLikeCode(b))
	}, nameShare)
	// What is likely to be chrome is not, if all of it together is most of the page.
	if proseIn(root, isLikelyChrome) <= nameShare*root.prose {
		remove(root.doubt, isLikelyChrome, nameShare)
	}
	remove(root.doubt, func(b *box) bool { return reviewWords.HasAny(b.names) && !b.inSentence() }, landmarkShare)
	return discussion
}

// keepByline makes plain text of the footer that says who wrote a comment and when, so that it stays or goes with the comment.
func keepByline(b *box) bool {
	if !b.is(atom.Footer) || !commentWords.HasAny(b.parent.names) || b.text > passageLength/2 || element.Find(b.node, atom.Time) == nil {
		return true
	}
	element.Rename(b.node, atom.Div)
	b.names = nil
	b.walk(func(inner *box) bool { inner.names = nil; return true })
	return false
}

// isLandmark goes by what an element declares itself to be.
func isLandmark(b *box) bool {
	switch b.node.DataAtom {
	case atom.Nav, atom.Footer, atom.Dialog, atom.Search:
		return !b.parent.is(atom.Blockquote) && !calloutWords.HasAny(b.names)
	case atom.Aside:
		return !calloutWords.HasAny(b.names) && b.role() != "note" && b.role() != "doc-footnote" && !b.isCallout()
	case atom.Header:
		for above := b.parent; above != nil; above = above.parent {
			if above.isMain() || above.is(atom.Article) || above.is(atom.Section) {
				return false
			}
		}
		return true
	}
	return chromeRoles[b.role()] || element.Has(b.node, OverlayMark)
}

// isCallout knows an aside that is a part of the text: it stands beside a paragraph, and has words of its own.
func (b *box) isCallout() bool {
	const reach = 2
	found := 0
	for _, step := range []func(*html.Node) *html.Node{
		func(n *html.Node) *html.Node { return n.PrevSibling }, func(n *html.Node) *html.Node { return n.NextSibling },
	} {
		for n, left := step(b.node), reach; n != nil && left > 0; n = step(n) {
			if n.Type == html.ElementNode {
				left--
			}
			if n.DataAtom == atom.P || n.DataAtom == atom.Pre {
				found++
			}
		}
	}
	return found > 0 && b.prose > 0 && b.linked < b.text/3 && !chromeWords.HasAny(b.names) && !likelyChromeWords.HasAny(b.names)
}

func isNamed(b *box, words element.Vocabulary) bool {
	return words.HasAny(b.names) && !b.belies(words) && !b.inSentence() && !b.headsPassage() &&
		element.Find(b.node, atom.Pre) == nil && !b.is(atom.Tfoot) && !b.inDataTable()
}

// belies reports whether b is named only as a thing to click on, and has nothing of the kind. A restaurant has a menu too.
func (b *box) belies(words element.Vocabulary) bool {
	for i, name := range b.names {
		isPair := i > 0 && words[b.names[i-1]+name]
		if words[name] && !clickableWords[name] || isPair {
			return false
		}
	}
	for above := b; above != nil; above = above.parent {
		if above.is(atom.A) || above.is(atom.Button) {
			return false
		}
	}
	return b.text > labelLength && element.Find(b.node, atom.A, atom.Button, atom.Input, atom.Select) == nil
}

// inDataTable reports whether b is a cell, or in one, of a table that has a row of headers. There a name such as
// "sort" or "share" tells of the column.
func (b *box) inDataTable() bool {
	row := b.parent
	for row != nil && !row.is(atom.Tr) {
		row = row.parent
	}
	if row == nil || row.parent == nil || row.parent.parent == nil {
		return false
	}
	if row.isDataRow == nil {
		first := element.Find(row.parent.parent.node, atom.Tr)
		row.isDataRow = new(first != nil && element.Find(first, atom.Th) != nil &&
			element.Find(row.node, atom.Table, atom.P, atom.Blockquote) == nil)
	}
	return *row.isDataRow
}

func looksLikeCode(b *box) bool {
	return element.Find(b.node, atom.Code) != nil || strings.ContainsAny(element.Text(b.node), "(:<")
}

// headsPassage reports whether b is a heading that can be linked to, or that a paragraph follows.
// Its class tells how it is styled, such as to clear a navigation bar, and not what it is.
func (b *box) headsPassage() bool {
	if element.HeadingLevel(b.node) == 0 {
		return false
	}
	next := b.node.NextSibling
	for next != nil && next.Type != html.ElementNode {
		next = next.NextSibling
	}
	return element.Has(b.node, "id") || next != nil && next.DataAtom == atom.P
}

func isLikelyChrome(b *box) bool {
	return (b.prose < passageLength || b.prose < b.text/2) && isNamed(b, likelyChromeWords) && element.Find(b.node, atom.Blockquote) == nil
}

// proseIn adds up the prose of the boxes that match.
func proseIn(root *box, matches func(*box) bool) (prose float64) {
	root.walk(func(b *box) bool {
		if !matches(b) {
			return true
		}
		prose += b.prose
		return false
	})
	return prose
}

// inSentence reports whether b is part of a sentence or of code, which nothing is cut out of.
func (b *box) inSentence() bool {
	for ; !element.IsBlock(b.node) && b.parent != nil; b = b.parent {
		if b.parent.hasWords || b.parent.is(atom.Code) {
			return true
		}
	}
	return false
}
