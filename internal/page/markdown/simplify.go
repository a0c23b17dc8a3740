package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
)

// meaningful holds the inline elements that Markdown can show. Others give way to their children.
var meaningful = element.NewVocabulary("a img br b strong i em del s strike code kbd samp tt")

// simplify rewrites the tree into the elements that the converter renders well.
func simplify(parent *html.Node, inHeading bool) {
	children := element.Children(parent)
	for _, n := range children {
		if runsOn(n) {
			parent.InsertBefore(element.NewText(" "), n)
		}
	}
	for _, n := range children {
		if n.Type == html.ElementNode {
			simplifyElement(n, inHeading)
		}
	}
}

func simplifyElement(n *html.Node, inHeading bool) {
	switch n.DataAtom {
	case atom.Pre:
		if element.Text(n) == "" {
			element.Remove(n)
		} else if name := element.Attr(n, "lang"); name != "" {
			element.Set(n, "class", "language-"+name)
		}
		return
	case atom.Img:
		address := imageTarget(n)
		if element.Set(n, "src", address); address == "" {
			element.Remove(n)
		}
		return
	case atom.Input:
		if element.Attr(n, "type") == "checkbox" && n.Parent.DataAtom == atom.Li && element.Has(n, "disabled") {
			n.Parent.InsertBefore(element.NewText(map[bool]string{true: "☑ ", false: "☐ "}[element.Has(n, "checked")]), n)
		}
	case atom.A:
		simplifyLink(n, inHeading)
	case atom.Sup, atom.Sub:
		markScript(n)
	case atom.Table:
		if isLayout(n) {
			renameTableParts(n)
		}
	case atom.Dt, atom.Dd, atom.Summary, atom.Figcaption, atom.Legend:
		element.Rename(n, atom.Div)
	}
	simplify(n, inHeading || element.HeadingLevel(n) > 0)
	switch {
	case element.HeadingLevel(n) > 0 && strings.TrimSpace(element.Text(n)) == "":
		element.Rename(n, atom.Div)
	case element.IsBlock(n):
	case !meaningful[n.Data] || n.DataAtom != atom.A && holdsBlock(n):
		unwrap(n)
	}
}

var ordinalEndings = element.NewVocabulary("st nd rd th e er re ème o a tm")

// markScript writes a superscript as 10^6 and the subscript of a number as 10_2, which would else be read as 106 and 102.
func markScript(n *html.Node) {
	text := strings.TrimSpace(element.Text(n))
	if n.PrevSibling == nil || !strings.ContainsFunc(text, isAlphanumeric) || ordinalEndings[strings.ToLower(text)] || element.Find(n, atom.A) != nil {
		return
	}
	before := n.PrevSibling.Data
	if n.PrevSibling.Type != html.TextNode {
		before = element.Text(n.PrevSibling)
	}
	last, _ := utf8.DecodeLastRuneInString(before)
	sign := "^"
	if n.DataAtom == atom.Sub {
		sign = "_"
	}
	if sign == "_" && !unicode.IsDigit(last) || !isAlphanumeric(last) && last != ')' {
		return
	}
	if strings.ContainsFunc(strings.TrimLeft(text, "-−"), func(r rune) bool { return !isAlphanumeric(r) }) {
		sign += "("
		n.AppendChild(element.NewText(")"))
	}
	n.InsertBefore(element.NewText(sign), n.FirstChild)
}

func simplifyLink(a *html.Node, inHeading bool) {
	href := element.Attr(a, "href")
	address := target(a, href)
	element.Set(a, "href", address)
	switch {
	case address == "" || inHeading && strings.HasPrefix(href, "#"):
		element.Rename(a, atom.Span)
	case holdsBlock(a):
		// A Markdown link can't hold blocks, so a card's link moves to its heading, or else to its first text.
		element.Rename(a, atom.Div)
		label := element.Find(a, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6)
		for n := range a.Descendants() {
			if label == nil && n.Type == html.TextNode && strings.TrimSpace(n.Data) != "" {
				label = n.Parent
			}
		}
		if label == nil || holdsBlock(label) || label.DataAtom == atom.Pre || element.Find(label, atom.A) != nil {
			label = nil
		}
		linkLabel(a, label)
	}
}

// linkLabel gives card's link to the content of label. With no label, the first text or image gets it.
func linkLabel(card, label *html.Node) {
	var parts []*html.Node
	if label != nil {
		parts = element.Children(label)
	}
	for n := range card.Descendants() {
		if parts == nil && n.Parent.DataAtom != atom.Pre && (n.DataAtom == atom.Img || n.Type == html.TextNode && strings.TrimSpace(n.Data) != "") {
			parts = []*html.Node{n}
		}
	}
	if parts == nil {
		return
	}
	link := element.New(atom.A)
	link.Attr = card.Attr
	parts[0].Parent.InsertBefore(link, parts[0])
	for _, part := range parts {
		element.Remove(part)
		link.AppendChild(part)
	}
}

func holdsBlock(n *html.Node) bool {
	for below := range n.Descendants() {
		if element.IsBlock(below) {
			return true
		}
	}
	return false
}

func renameTableParts(n *html.Node) {
	for child := range n.ChildNodes() {
		switch child.DataAtom {
		case atom.Thead, atom.Tbody, atom.Tfoot, atom.Tr:
			renameTableParts(child)
		case atom.Td, atom.Th, atom.Caption:
			element.Rename(child, atom.Div)
		}
	}
	element.Rename(n, atom.Div)
}

func unwrap(n *html.Node) {
	for _, child := range element.Children(n) {
		n.RemoveChild(child)
		n.Parent.InsertBefore(child, n)
	}
	element.Remove(n)
}

// runsOn reports whether n and the element before it are separate words that only styles keep apart.
func runsOn(n *html.Node) bool {
	before := n.PrevSibling
	if before == nil || before.Type != html.ElementNode || n.Type != html.ElementNode || element.IsBlock(n) || element.IsBlock(before) {
		return false
	}
	if n.DataAtom == atom.Sup || n.DataAtom == atom.Sub || n.Parent.DataAtom == atom.Code {
		return false
	}
	if n.DataAtom == before.DataAtom && (n.DataAtom == atom.A || n.DataAtom == atom.Button || n.DataAtom == atom.Label || element.Attr(n, "role") == "tab") {
		return true
	}
	left := element.Text(before)
	last, _ := utf8.DecodeLastRuneInString(left)
	first, _ := utf8.DecodeRuneInString(element.Text(n))
	return len(left) > 1 && isAlphanumeric(last) &&
		(unicode.IsUpper(first) || unicode.Is(unicode.Sc, first) || unicode.IsLetter(last) && unicode.IsDigit(first))
}

// escapeText joins neighbouring text nodes, so that no markup hides between two of them, and escapes them.
func escapeText(parent *html.Node, lineStart bool) bool {
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		switch {
		case n.Type == html.TextNode:
			n.Data = Escape(joinText(n))
			if lineStart {
				n.Data = escapeLineStart(n.Data)
			}
			if next := n.NextSibling; next != nil && strings.HasSuffix(n.Data, "!") && !element.IsBlock(next) {
				n.Data = strings.TrimSuffix(n.Data, "!") + `\!`
			}
			lineStart = lineStart && strings.TrimSpace(n.Data) == ""
		case element.IsBlock(n) || n.DataAtom == atom.Br:
			if lineStart = true; n.DataAtom != atom.Pre {
				escapeText(n, true)
			}
		case n.DataAtom == atom.Code || n.DataAtom == atom.Kbd || n.DataAtom == atom.Samp || n.DataAtom == atom.Tt:
		default:
			lineStart = escapeText(n, lineStart)
		}
	}
	return lineStart
}

func joinText(n *html.Node) string {
	var text strings.Builder
	text.WriteString(n.Data)
	for next := n.NextSibling; next != nil && next.Type == html.TextNode; next = n.NextSibling {
		text.WriteString(next.Data)
		element.Remove(next)
	}
	return text.String()
}
