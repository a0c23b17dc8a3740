// Package content reads a page's title, text and metadata from plain HTML, and says what in it would run
// in a browser. The browser's agent script reads live pages by the same rules.
package content

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"
)

// Content is what a page says, apart from its links.
type Content struct {
	Title string `json:"title"`
	Text  string `json:"text"`
	// Meta has the name and content of each meta element.
	Meta [][2]string `json:"meta"`
}

var (
	unread = set("script style noscript template head iframe title")
	inline = set("a abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd mark nobr output q rb ruby s samp slot small span strike strong sub sup time tt u var wbr")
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
		case n.Data == "meta":
			name := attribute(n, "name")
			if name == "" {
				name = attribute(n, "property")
			}
			c.Meta = append(c.Meta, [2]string{name, attribute(n, "content")})
		}
	}
	var text strings.Builder
	writeText(&text, root)
	c.Text = strings.Join(strings.FieldsFunc(text.String(), isScriptSpace), " ")
	return c
}

func isASCIISpace(r rune) bool { return strings.ContainsRune(" \t\n\f\r", r) }

// isScriptSpace is JavaScript's \s.
func isScriptSpace(r rune) bool { return r == '\uFEFF' || r != '\u0085' && unicode.IsSpace(r) }

func writeText(text *strings.Builder, n *html.Node) {
	if n.Type == html.TextNode {
		text.WriteString(n.Data)
		return
	}
	if n.Type == html.ElementNode {
		if unread[n.Data] {
			return
		}
		if !inline[n.Data] {
			text.WriteByte(' ')
			defer text.WriteByte(' ')
		}
	}
	for child := range n.ChildNodes() {
		writeText(text, child)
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
