package selectors

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"
)

// mostIconParts bounds the elements in a link that are read for its cues.
const mostIconParts = 4

// cuesOf returns Match.Cues, as selectCues does in internal/engine/chrome/scripts/js/select_match.js.
func cuesOf(n *html.Node, text string) string {
	var cues strings.Builder
	isIcon := !strings.ContainsFunc(text, unicode.IsLetter)
	write := func(element *html.Node) {
		for _, attribute := range element.Attr {
			if isCue(attribute, isIcon) {
				cues.WriteString(attribute.Key + "=" + strings.ReplaceAll(attribute.Val, "\n", " ") + "\n")
			}
		}
	}
	write(n)
	if !isIcon {
		return cues.String()
	}
	parts := 0
	for part := range n.Descendants() {
		if parts == mostIconParts {
			break
		}
		if part.Type == html.ElementNode {
			write(part)
			parts++
		}
	}
	return cues.String()
}

func isCue(attribute html.Attribute, isIcon bool) bool {
	switch name := attribute.Key; name {
	case "title", "aria-label", "alt", "onclick", "referrerpolicy":
		return true
	case "class":
		return isIcon || strings.Contains(attribute.Val, "confirm")
	default:
		return strings.Contains(name, "confirm") || strings.HasSuffix(name, "method") || strings.Contains(name, "hx-")
	}
}
