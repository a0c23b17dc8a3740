// Package content reads a page's title, text and metadata from plain HTML, and says what in it would run
// in a browser. The browser's agent script reads live pages by the same rules.
package content

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
)

// Content is what a page says, apart from its links.
type Content struct {
	Title string `json:"title"`
	Text  string `json:"text"`
	// Main is the text outside navigation, headers, footers, asides and dialogs.
	Main string `json:"main"`
	// Canonical and Base are the first such addresses, as they are written.
	Canonical string `json:"canonical"`
	Base      string `json:"base"`
	// Meta has the name and content of each meta element.
	Meta [][2]string `json:"meta"`
}

var (
	unread = set("script style noscript template head iframe title")
	inline = set("a abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd mark nobr output q rb ruby s samp slot small span strike strong sub sup time tt u var wbr")

	surroundingElements = set("nav header footer aside dialog")
	surroundingRoles    = set("navigation banner contentinfo complementary dialog alertdialog")
	// dateNames are the other names under which sites give a page's date.
	dateNames = set("article:published_time dc.date dcterms.date pubdate")
	keptNames = set("description author keywords date")
)

func set(words string) map[string]bool {
	members := map[string]bool{}
	for _, word := range strings.Fields(words) {
		members[word] = true
	}
	return members
}

// Read returns the content of a parsed document.
func Read(root *html.Node) Content {
	var c Content
	titled := false
	for n := range root.Descendants() {
		switch {
		case n.Type != html.ElementNode || n.Namespace != "":
		case n.Data == "title" && !titled:
			titled = true
			c.Title = strings.Join(strings.FieldsFunc(ownText(n), isASCIISpace), " ")
		case n.Data == "link" && c.Canonical == "" && hasRel(n, "canonical"):
			c.Canonical = attribute(n, "href")
		case n.Data == "base" && c.Base == "":
			c.Base = attribute(n, "href")
		case n.Data == "meta":
			name := attribute(n, "name")
			if name == "" {
				name = attribute(n, "property")
			}
			c.Meta = append(c.Meta, [2]string{name, attribute(n, "content")})
		}
	}
	var text, main strings.Builder
	writeText(&text, &main, root)
	c.Text = collapse(text.String())
	if c.Main = c.Text; main.Len() < text.Len() {
		c.Main = collapse(main.String())
	}
	return c
}

func collapse(text string) string { return strings.Join(strings.FieldsFunc(text, isScriptSpace), " ") }

func hasRel(n *html.Node, rel string) bool {
	return slices.Contains(strings.Fields(strings.ToLower(attribute(n, "rel"))), rel)
}

// isSurrounding knows what stands around a page's own text. An announcer is where a router repeats the title after a move.
func isSurrounding(n *html.Node) bool {
	return surroundingElements[n.Data] || surroundingRoles[attribute(n, "role")] ||
		strings.Contains(attribute(n, "id"), "-announcer") || strings.Contains(attribute(n, "class"), "-announcer")
}

// Digitless returns text with a 0 for each run of digits, so that clocks and counters do not set two readings apart.
func Digitless(text string) string {
	inNumber := false
	return strings.Map(func(r rune) rune {
		continues := inNumber
		if inNumber = '0' <= r && r <= '9'; !inNumber {
			return r
		} else if continues {
			return -1
		}
		return '0'
	}, text)
}

func isASCIISpace(r rune) bool { return strings.ContainsRune(" \t\n\f\r", r) }

// isScriptSpace is JavaScript's \s.
func isScriptSpace(r rune) bool { return r == '\uFEFF' || r != '\u0085' && unicode.IsSpace(r) }

// writeText takes a nil main inside a surrounding element.
func writeText(text, main *strings.Builder, n *html.Node) {
	write := func(main *strings.Builder, part string) {
		if text.WriteString(part); main != nil {
			main.WriteString(part)
		}
	}
	if n.Type == html.TextNode {
		write(main, n.Data)
		return
	}
	if n.Type == html.ElementNode {
		if unread[n.Data] {
			return
		}
		if !inline[n.Data] {
			write(main, " ")
			defer write(main, " ")
		}
		if isSurrounding(n) {
			main = nil
		}
	}
	for child := range n.ChildNodes() {
		writeText(text, main, child)
	}
}

// Metadata returns the description, author, keywords, date and og:* properties. The first of each name counts.
func (c Content) Metadata() map[string]string {
	metadata := map[string]string{}
	for _, meta := range c.Meta {
		name, value := strings.ToLower(meta[0]), strings.TrimSpace(meta[1])
		if dateNames[name] {
			name = "date"
		}
		if (keptNames[name] || strings.HasPrefix(name, "og:")) && value != "" && metadata[name] == "" {
			metadata[name] = value
		}
	}
	return metadata
}

// Robots returns what the meta elements tell every crawler, and the one of that name.
func (c Content) Robots(crawler string) (directives []string) {
	for _, meta := range c.Meta {
		if strings.EqualFold(meta[0], "robots") || strings.EqualFold(meta[0], crawler) {
			directives = append(directives, meta[1])
		}
	}
	return directives
}

func attribute(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

func ownText(n *html.Node) string {
	var text string
	for child := range n.ChildNodes() {
		if child.Type == html.TextNode {
			text += child.Data
		}
	}
	return text
}

// HasLoginForm reports whether a document has a password field.
func HasLoginForm(root *html.Node) bool {
	for n := range root.Descendants() {
		if n.Type == html.ElementNode && n.Data == "input" && strings.EqualFold(attribute(n, "type"), "password") {
			return true
		}
	}
	return false
}
