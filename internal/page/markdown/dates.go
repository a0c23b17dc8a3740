package markdown

import (
	"regexp"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
)

// An age such as "10 min." may have its moment in a tooltip.
var (
	timestamp = regexp.MustCompile(`^\d{4}-\d\d-\d\d[ T]\d\d:\d\d`)
	age       = regexp.MustCompile(`^\s*\d+(\.\d+)? ?(?i:[smhdwy]|(sec|second|min|minute|hour|day|week|month|year)s?)\.?\s*$`)
)

// dateOf returns the moment that an element's words stand for, or "". That of an edit is no part of its words.
func dateOf(n *html.Node) string {
	if n.DataAtom == atom.Ins || n.DataAtom == atom.Del {
		return ""
	}
	if title := element.Attr(n, "title"); timestamp.MatchString(title) && age.MatchString(element.Text(n)) {
		return title
	}
	return element.Attr(n, "datetime")
}

// withDates returns a copy in which each such element holds only its moment, or nil if there are none.
func withDates(root *html.Node) *html.Node {
	for n := range root.Descendants() {
		if dateOf(n) != "" {
			return copyWithDates(root)
		}
	}
	return nil
}

func copyWithDates(n *html.Node) *html.Node {
	twin := &html.Node{Type: n.Type, DataAtom: n.DataAtom, Data: n.Data, Namespace: n.Namespace, Attr: slices.Clone(n.Attr)}
	if date := dateOf(n); date != "" {
		twin.AppendChild(element.NewText(date))
		return twin
	}
	for child := range n.ChildNodes() {
		twin.AppendChild(copyWithDates(child))
	}
	return twin
}
