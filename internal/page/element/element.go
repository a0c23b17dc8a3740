// Package element has what the readers of a page ask of an x/net/html node: its attributes, names and text.
package element

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Attr returns the value of an attribute, or "".
func Attr(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

// Has reports whether n has an attribute.
func Has(n *html.Node, name string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name })
}

// Set adds an attribute, or changes its value.
func Set(n *html.Node, name, value string) {
	n.Attr = append(slices.DeleteFunc(slices.Clone(n.Attr), func(a html.Attribute) bool { return a.Key == name }),
		html.Attribute{Key: name, Val: value})
}

// New returns an element that holds children, which must have no parent.
func New(tag atom.Atom, children ...*html.Node) *html.Node {
	n := &html.Node{Type: html.ElementNode, DataAtom: tag, Data: tag.String()}
	for _, child := range children {
		n.AppendChild(child)
	}
	return n
}

// NewText returns a text node.
func NewText(text string) *html.Node { return &html.Node{Type: html.TextNode, Data: text} }

// Rename changes an element's tag.
func Rename(n *html.Node, tag atom.Atom) { n.DataAtom, n.Data = tag, tag.String() }

// Remove takes n from its parent, if it has one.
func Remove(n *html.Node) {
	if n.Parent != nil {
		n.Parent.RemoveChild(n)
	}
}

// Children returns the child nodes in a slice, so that the caller can change the tree as it goes.
func Children(n *html.Node) []*html.Node { return slices.Collect(n.ChildNodes()) }

// Find returns the first element below n that has one of the tags, or nil.
func Find(n *html.Node, tags ...atom.Atom) *html.Node {
	for below := range n.Descendants() {
		if slices.Contains(tags, below.DataAtom) {
			return below
		}
	}
	return nil
}

// Text returns the text in and below n, as it is written.
func Text(n *html.Node) string {
	if n.Type == html.TextNode {
		return n.Data
	}
	var text strings.Builder
	for below := range n.Descendants() {
		if below.Type == html.TextNode {
			text.WriteString(below.Data)
		}
	}
	return text.String()
}

// Words splits a name such as "siteFooter__nav-2" into its words, in lower case.
func Words(name string) (words []string) {
	start, afterLower := -1, false
	for i, r := range name + " " {
		letter := unicode.IsLetter(r)
		if start >= 0 && (!letter || afterLower && unicode.IsUpper(r)) {
			words, start = append(words, strings.ToLower(name[start:i])), -1
		}
		if letter && start < 0 {
			start = i
		}
		afterLower = unicode.IsLower(r)
	}
	return words
}

// A Vocabulary is a set of words.
type Vocabulary map[string]bool

// NewVocabulary takes words with white space between them.
func NewVocabulary(words string) Vocabulary {
	v := Vocabulary{}
	for word := range strings.FieldsSeq(words) {
		v[word] = true
	}
	return v
}

// HasAny reports whether v has one of the words, or two neighbours written as one.
func (v Vocabulary) HasAny(words []string) bool {
	for i, word := range words {
		if v[word] || i > 0 && v[words[i-1]+word] {
			return true
		}
	}
	return false
}

var blocks = NewVocabulary(`address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption
	figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li main menu nav ol p pre search section summary
	table tbody td tfoot th thead tr ul`)

// IsBlock reports whether n is an element that a browser sets apart from the text around it, unless it is restyled.
func IsBlock(n *html.Node) bool { return n.Type == html.ElementNode && blocks[n.Data] }

// HeadingLevel returns 1 to 6 for a heading, and 0 for any other node.
func HeadingLevel(n *html.Node) int {
	return 1 + slices.Index([]atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}, n.DataAtom)
}

// ChildElements is Children without text and comments.
func ChildElements(n *html.Node) []*html.Node {
	return slices.DeleteFunc(Children(n), func(child *html.Node) bool { return child.Type != html.ElementNode })
}

// ShortText returns the trimmed text below n, if that has up to limit bytes in a few nodes. So it is cheap to ask of any element.
func ShortText(n *html.Node, limit int) (text string, isShort bool) {
	nodes := 0
	for below := range n.Descendants() {
		if below.Type == html.TextNode {
			text += below.Data
		}
		nodes++
		if nodes > 40 || len(strings.TrimSpace(text)) > limit {
			return "", false
		}
	}
	return strings.TrimSpace(text), true
}

// Empty removes n's children.
func Empty(n *html.Node) {
	for n.FirstChild != nil {
		n.RemoveChild(n.FirstChild)
	}
}

// HasWords reports whether n is text with a letter or a digit.
func HasWords(n *html.Node) bool {
	return n != nil && n.Type == html.TextNode && strings.ContainsFunc(n.Data, IsAlphanumeric)
}

// IsAlphanumeric reports whether r is a letter or a digit of any script.
func IsAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }
