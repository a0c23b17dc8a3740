package content

import (
	"strings"

	"golang.org/x/net/html"
)

// A Link is an address as a document has written it.
type Link struct {
	Ref string
	// Place is the same for the links that a site's template puts in the same place on other pages.
	Place string
}

// Links returns where a document's anchors and frames lead, but for those that stay on the page.
func Links(root *html.Node) (links []Link) {
	for n := range root.Descendants() {
		var ref string
		if n.Type == html.ElementNode && n.Data == "a" {
			ref = attribute(n, "href")
		} else if n.Type == html.ElementNode && n.Data == "iframe" {
			ref = attribute(n, "src")
		}
		if ref != "" && !strings.HasPrefix(ref, "#") && !inTemplate(n) {
			links = append(links, Link{ref, withoutDigits(n.Parent.Data + "." + attribute(n.Parent, "class") + " " + n.Data)})
		}
	}
	return links
}

func inTemplate(n *html.Node) bool {
	for ancestor := range n.Ancestors() {
		if ancestor.Data == "template" && attribute(ancestor, "shadowrootmode") == "" {
			return true
		}
	}
	return false
}
