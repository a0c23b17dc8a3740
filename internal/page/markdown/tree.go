package markdown

import (
	"strings"

	"golang.org/x/net/html"

	"github.com/yoink-browser/yoink/internal/page/element"
)

// A Tree is a whole page, with what it hides, for readers that are not after its Markdown. They must not change it.
type Tree struct {
	Root *html.Node
	// Chosen has the matches of a selector, if one was given.
	Chosen []*html.Node
	// Base is what the main frame's addresses are relative to.
	Base string
	// Rendered is Options'.
	Rendered bool
}

// TreeOf returns a rendered page, with its frames in place.
func TreeOf(frames []Frame) Tree {
	tree := Tree{Root: &html.Node{Type: html.DocumentNode}, Rendered: true}
	if len(frames) == 0 {
		return tree
	}
	tree.Root, _ = buildTree(frames)
	tree.Base = frames[0].Base
	for n := range tree.Root.Descendants() {
		if element.Has(n, ContentMark) {
			tree.Chosen = append(tree.Chosen, n)
		}
	}
	return tree
}

// Hides reports whether an element, by itself, is no text for a reader.
func (t Tree) Hides(n *html.Node) bool {
	switch {
	case textless[n.Data] || n.Data == "noscript":
		return true
	case t.Rendered:
		return element.Has(n, HiddenMark)
	}
	// React sends the late parts of a page hidden, and its script puts them in place.
	if strings.HasPrefix(element.Attr(n, "id"), "S:") {
		return false
	}
	return hiddenByMarkup(n) || offscreen(n) || element.Has(n, "style") && new(styles).of(n).hidden
}

// Strikes reports whether an element has a line through it.
func (Tree) Strikes(n *html.Node) bool {
	return n.Data == "del" || n.Data == "s" || n.Data == "strike" || looks(n, lookStruck)
}

// SetsApart reports whether an element's text does not run on from what is before it.
func (Tree) SetsApart(n *html.Node) bool {
	return n.Data == "br" || looks(n, lookLine) || looks(n, lookApart) || element.IsBlock(n) && !looks(n, lookInline)
}

// BaseOf returns what an element's addresses are relative to.
func (t Tree) BaseOf(n *html.Node) string {
	for above := range n.Ancestors() {
		if base := element.Attr(above, BaseMark); base != "" && t.Rendered {
			return base
		}
	}
	return t.Base
}
