// Package maincontent finds the part of a page that a reader came for, on articles, docs, listings, products and forums.
//
// It measures prose: the text of each paragraph beyond the length of a label. Then it removes what markup gives away as
// chrome, sets aside what only names do, and narrows to the element with most prose for its size. Inside that element,
// what was set aside goes only if its structure or its place speaks against it too.
// No rule is about one site.
//
//	find.go     Find: the order of the steps, and the page's heading
//	box.go      the measures of an element
//	names.go    the words in classes and ids, and what they tell
//	frame.go    removing a header and a footer that only their names and places give away
//	chrome.go   removing menus, banners, comments and controls
//	narrow.go   choosing the element that holds the content
//	turners.go  removing the links to the next and the previous page
//	clutter.go  deciding on what was set aside
package maincontent

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
)

// OverlayMark is the attribute of an element that is fixed over the page, as banners are.
const OverlayMark = "data-yoink-overlay"

// CaptionMark is the attribute of an image whose caption Find has moved to its title.
const CaptionMark = "data-yoink-caption"

// Hints are what a page says of itself outside its visible text.
type Hints struct {
	Title string
	// Discussion is set if its structured data calls it a forum's thread or a question, whose comments are its content.
	Discussion bool
	// Story is set if it calls itself an article, and News if a news article. Those set photos and headlines between their paragraphs.
	Story, News bool
}

// Find returns the main content of a page, with the page's heading, as an element with no parent.
// The page must hold only the elements and text that a reader can see. Find takes it apart.
func Find(page *html.Node, hints Hints) *html.Node {
	root := newBox(page, nil, new(int))
	root.measure(false)
	heading := findHeading(root, hints.Title)
	removeFrame(root)
	discussion := removeChrome(root, heading, hints.Discussion)
	content := narrow(scope(root, heading, discussion))
	isArticle := !discussion && readsAsArticle(content)
	if isArticle {
		doubtClutter(content, heading, hints)
	}
	settleDoubts(content, discussion, hints.News)
	if isArticle {
		removeLastHeadings(content, heading)
	}
	element.Remove(content.node)
	if heading == nil || heading.node == content.node || slices.Contains(slices.Collect(heading.node.Ancestors()), content.node) {
		return content.node
	}
	element.Remove(heading.node)
	return element.New(atom.Div, heading.node, content.node)
}

// findHeading returns the h1 that shares most words with the title, or else an h2 that is most of the title.
func findHeading(root *box, title string) (heading *box) {
	inTitle := element.Vocabulary{}
	for _, word := range element.Words(title) {
		inTitle[word] = true
	}
	best := -1
	root.walk(func(b *box) bool {
		if !b.is(atom.H1) && !b.is(atom.H2) {
			return !b.is(atom.Nav) && !b.is(atom.Footer) && b.role() != "dialog"
		}
		shared := 0
		for _, word := range element.Words(element.Text(b.node)) {
			if inTitle[word] {
				shared++
			}
		}
		switch {
		case b.text == 0 || isLogo(b):
		case b.is(atom.H1) && shared+1 > best:
			heading, best = b, shared+1
		case heading == nil && 2*shared > len(inTitle):
			heading, best = b, 0
		}
		return false
	})
	return heading
}

func isLogo(heading *box) bool {
	link := element.Find(heading.node, atom.A)
	return logoWords.HasAny(heading.names) || link != nil && element.Attr(link, "href") == "/" ||
		element.Attr(heading.parent.node, "href") == "/"
}
