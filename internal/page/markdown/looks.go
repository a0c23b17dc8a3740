package markdown

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
)

// The words of LookMark, each for a style that has a meaning.
const (
	lookStruck = "struck"
	// lookLines keeps line breaks, and lookCode also has a font of fixed width. Both are inherited.
	lookLines, lookCode = "lines", "code"
	// lookLine puts an inline element on a line of its own, and lookApart sets it off from its neighbours in the line.
	lookLine, lookApart = "line", "apart"
	// lookInline keeps a <div> in its sentence.
	lookInline = "inline"
	// lookSuper and lookSub raise and lower a text. A lettered list has its list-style-type.
	lookSuper, lookSub = "super", "sub"
	// The others are values of display.
	lookTable, lookRow, lookCell = "table", "table-row", "table-cell"
)

func looks(n *html.Node, look string) bool {
	for word := range strings.FieldsSeq(element.Attr(n, LookMark)) {
		if word == look {
			return true
		}
	}
	return false
}

// markLook does for plain HTML what the page script does with computed styles. twin has its parent already.
func markLook(twin *html.Node, own style) {
	var words []string
	add := func(look string, holds bool) {
		if holds {
			words = append(words, look)
		}
	}
	parent := twin.Parent
	lines := strings.HasPrefix(own.whiteSpace, "pre") || own.whiteSpace == "break-spaces" ||
		own.whiteSpace == "" && looks(parent, lookLines)
	isMono := strings.Contains(own.font, "mono") || strings.Contains(own.font, "courier") ||
		own.font == "" && (isCode(twin) || looks(parent, lookCode))
	add(lookStruck, strings.Contains(own.decoration, "line-through"))
	add(own.align, own.align == lookSuper || own.align == lookSub)
	add(own.counter, own.counter != "" && twin.DataAtom == atom.Ol)
	add(lookLines, lines)
	add(lookCode, lines && isMono)
	// Only this function reads the word.
	add("row", strings.HasSuffix(own.display, "flex") || strings.HasSuffix(own.display, "grid"))
	add(own.display, own.display == lookInline || own.display == lookTable || own.display == lookRow || own.display == lookCell)
	add(lookApart, looks(parent, "row") || own.display == lookCell || own.display == "inline-block")
	add(lookLine, !looks(parent, "row") && (own.display == "block" || own.display == "flex" || own.display == "grid"))
	if words != nil {
		element.Set(twin, LookMark, strings.Join(words, " "))
	}
}
