package maincontent

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
)

var (
	turnerLabels = element.NewVocabulary("prev previous next previouspage nextpage prevpage")
	// These stand beside page turners.
	companionLabels = element.NewVocabulary("up home top first last contents index")
)

// removePageTurners removes the links to the next and the previous page, each with the bar that holds it.
func removePageTurners(root *box) {
	bars := map[*box]bool{}
	isBar := map[*box]bool{}
	root.walk(func(b *box) bool {
		if !isTurner(b) {
			return true
		}
		for b.parent != root && b.parent.text < min(passageLength, root.text/2) {
			if _, known := isBar[b.parent]; !known {
				isBar[b.parent] = holdsOnlyTurners(b.parent)
			}
			if !isBar[b.parent] {
				break
			}
			b = b.parent
		}
		bars[b] = true
		return false
	})
	if len(bars) > 0 {
		root.prune(func(b *box) bool { return bars[b] })
		root.measure(false)
	}
}

func isTurner(b *box) bool {
	if !b.is(atom.A) || b.inSentence() || element.HeadingLevel(b.parent.node) > 0 {
		return false
	}
	rel, key := strings.Fields(element.Attr(b.node, "rel")), element.Attr(b.node, "accesskey")
	if slices.Contains(rel, "next") || slices.Contains(rel, "prev") || strings.EqualFold(key, "n") || strings.EqualFold(key, "p") {
		return true
	}
	// In a manual, next may be the name of a method.
	label, _ := element.ShortText(b.node, labelLength)
	return turnerLabels[labelOf(b)] && label != labelOf(b) && !strings.Contains(label, "(") &&
		!strings.Contains(element.Attr(b.node, "href"), "#") && element.Find(b.node, atom.Code) == nil
}

func labelOf(b *box) string {
	text, _ := element.ShortText(b.node, labelLength)
	return strings.Join(element.Words(text), "")
}

// holdsOnlyTurners lets a bar also have page numbers. One that is laid out as a table may have the pages' titles.
func holdsOnlyTurners(bar *box) bool {
	only, turners := true, 0
	bar.walk(func(b *box) bool {
		switch {
		case isTurner(b):
			turners++
		case b.is(atom.A):
			only = only && (companionLabels[labelOf(b)] || b.text < 5 && labelOf(b) == "" || element.Has(b.node, "accesskey"))
		case element.HeadingLevel(b.node) > 0 || b.is(atom.Pre) || b.is(atom.Img) || b.paragraph > 0 && !b.is(atom.Td) && !b.is(atom.Th):
			only = false
		}
		return only && !b.is(atom.A)
	})
	isTable := bar.is(atom.Tr) || bar.is(atom.Tbody) || bar.is(atom.Table) || len(bar.children) > 0 && bar.children[0].text == bar.text
	return only && (bar.text-bar.linked < labelLength/2 || isTable || turners > 1 && bar.text-bar.linked < 2*labelLength)
}
