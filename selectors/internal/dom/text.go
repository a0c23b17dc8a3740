package dom

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// IsSpace reports whether JavaScript's \s matches r.
func IsSpace(r rune) bool {
	switch r {
	case ' ', '\t', '\n', '\v', '\f', '\r', 0xa0, 0x1680, 0x2028, 0x2029, 0x202f, 0x205f, 0x3000, 0xfeff:
		return true
	}
	return 0x2000 <= r && r <= 0x200a
}

// Collapse trims text and turns each run of white space into one space.
func Collapse(text string) string {
	return strings.Join(strings.FieldsFunc(text, IsSpace), " ")
}

var invisibles = strings.NewReplacer("\u200b", "", "\u00ad", "")

// Normalize prepares text for a text selector: it drops zero-width spaces and soft hyphens, then collapses.
func Normalize(text string) string { return Collapse(invisibles.Replace(text)) }

// LowerASCII lowers A to Z only, as HTML and CSS do when they ignore case.
func LowerASCII(text string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, text)
}

// Text returns the collapsed text below n, less that of scripts and styles within it.
func Text(n *html.Node) string {
	if only := n.FirstChild; only != nil && only == n.LastChild && only.Type == html.TextNode {
		return Collapse(only.Data)
	}
	var text strings.Builder
	writeText(&text, n)
	return Collapse(text.String())
}

func writeText(text *strings.Builder, n *html.Node) {
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		switch {
		case child.Type == html.TextNode:
			text.WriteString(child.Data)
		case child.Data != "script" && child.Data != "style":
			writeText(text, child)
		}
	}
}

// blocks are the elements that part words, as in the page script select_match.js.
var blocks = strings.Fields(`address article aside blockquote br caption dd details div dl dt fieldset figcaption figure footer form
	h1 h2 h3 h4 h5 h6 header hr legend li main nav ol option p pre section summary table td th tr ul`)

// SpacedText returns what Text does, with a space around each block and without <noscript>.
func SpacedText(n *html.Node) string {
	var text strings.Builder
	writeSpacedText(&text, n)
	return Collapse(text.String())
}

func writeSpacedText(text *strings.Builder, n *html.Node) {
	for child := range n.ChildNodes() {
		switch {
		case child.Type == html.TextNode:
			text.WriteString(child.Data)
		case child.Type != html.ElementNode || child.Data == "script" || child.Data == "style" || child.Data == "noscript":
		case slices.Contains(blocks, child.Data):
			text.WriteByte(' ')
			writeSpacedText(text, child)
			text.WriteByte(' ')
		default:
			if holdsCents(child, text.String()) {
				text.WriteRune('\u2063')
			}
			writeSpacedText(text, child)
		}
	}
}

// holdsCents reports whether n has two digits, and follows a number at once or is raised after one.
func holdsCents(n *html.Node, before string) bool {
	if n.Data == "sup" {
		before = strings.TrimRight(before, " \t\n\f\r\u00a0.,")
	}
	if before == "" || !isDigit(before[len(before)-1]) {
		return false
	}
	own := Text(n)
	return len(own) == 2 && isDigit(own[0]) && isDigit(own[1])
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }
