package listing

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/yoink-browser/yoink/internal/page/element"
)

const digits = "0123456789"

// isPlain reports whether a selector can have a name as it is.
func isPlain(name string) bool {
	for i, c := range []byte(name) {
		if isLetter := 'a' <= c|' ' && c|' ' <= 'z' || c == '_'; !isLetter && (i == 0 || c != '-' && (c < '0' || c > '9')) {
			return false
		}
	}
	return name != ""
}

func classesOf(n *html.Node) []string {
	return slices.DeleteFunc(strings.Fields(element.Attr(n, "class")), func(class string) bool { return !isPlain(class) })
}

// stepOf names an element by its tag and a class. One with a digit may be a build's, and one that ends in a number the item's own.
func stepOf(n *html.Node) string {
	var first string
	for class := range strings.FieldsSeq(element.Attr(n, "class")) {
		switch {
		case !isPlain(class):
		case !strings.ContainsAny(class, digits):
			return n.Data + "." + class
		case first == "":
			first = class
		}
	}
	if strings.ContainsAny(strings.TrimRight(first, digits), digits) {
		return n.Data + "." + first
	}
	return n.Data
}
