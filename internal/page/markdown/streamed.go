package markdown

import (
	"strings"

	"golang.org/x/net/html"

	"github.com/yoink-browser/yoink/internal/page/element"
)

// copyStreamed does what React's inline scripts would: it puts a part that was streamed late in the place that
// a <template> holds for it. It returns the last node of what the part replaces.
func (f *flattener) copyStreamed(parent, place *html.Node, in *scope) (last *html.Node) {
	kind, number, _ := strings.Cut(element.Attr(place, "id"), ":")
	part := f.streamed[number]
	if part == nil || kind != "B" && kind != "P" {
		return place
	}
	delete(f.streamed, number)
	f.without[part] = true
	f.copyChildren(parent, part, in)
	if kind == "P" {
		return place
	}
	// A boundary's fallback runs up to the comment that closes it.
	depth := 1
	for n := place.NextSibling; n != nil; n = n.NextSibling {
		if n.Type == html.CommentNode && strings.HasPrefix(n.Data, "$") {
			depth++
		} else if n.Type == html.CommentNode && n.Data == "/$" {
			if depth--; depth == 0 {
				return n
			}
		}
	}
	return place
}
