package dom

import "golang.org/x/net/html"

// IsHTML reports whether n is the HTML element with that name.
func IsHTML(n *html.Node, name string) bool {
	return n.Type == html.ElementNode && n.Namespace == "" && n.Data == name
}

// AttributeName returns an attribute's name with its prefix, which the parser splits off on SVG and MathML.
func AttributeName(a html.Attribute) string {
	if a.Namespace == "" {
		return a.Key
	}
	return a.Namespace + ":" + a.Key
}

// Attribute returns the value of the attribute with exactly that name, prefix included.
func Attribute(n *html.Node, name string) (value string, ok bool) {
	for _, a := range n.Attr {
		if AttributeName(a) == name {
			return a.Val, true
		}
	}
	return "", false
}

// Href returns an element's href, or failing that an SVG element's xlink:href, and which of them it was.
func Href(n *html.Node) (value, name string, ok bool) {
	if value, ok = Attribute(n, "href"); ok || n.Namespace != "svg" {
		return value, "href", ok
	}
	value, ok = Attribute(n, "xlink:href")
	return value, "xlink:href", ok
}
