package markdown

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
)

var (
	// These classes hide in every common CSS framework, whose style sheet is not at hand without a browser.
	hidingClasses = element.NewVocabulary("hidden hide d-none is-hidden")
	// These keep text for screen readers alone.
	offscreenClasses = element.NewVocabulary(`sr-only visually-hidden visuallyhidden screen-reader-text element-invisible
		show-for-sr u-visually-hidden`)
	foldWords = element.NewVocabulary("tab tabs tabbed tabpanel accordion collapse collapsible faq spoiler expandable")
)

// mark notes whether twin, the copy of n, is chosen, hidden or an overlay.
func (f *flattener) mark(twin, n *html.Node) {
	if f.content[n] {
		element.Set(twin, ContentMark, "")
	}
	hidden := element.Has(twin, HiddenMark)
	if !f.opts.Rendered {
		style := f.styles.of(n)
		if style.fixed {
			element.Set(twin, OverlayMark, "")
		}
		markLook(twin, style)
		hidden = style.hidden || !style.shown && hiddenByMarkup(n) || isClippedAway(n)
	}
	if n.DataAtom == atom.Div && looks(twin, lookInline) {
		element.Rename(twin, atom.Span)
	}
	if n.DataAtom == atom.Span && (looks(twin, lookSuper) || looks(twin, lookSub)) {
		element.Rename(twin, map[bool]atom.Atom{true: atom.Sup, false: atom.Sub}[looks(twin, lookSuper)])
	}
	// A browser draws no script, but one may hold a formula.
	hidden = hidden && n.DataAtom != atom.Script
	if n.DataAtom == atom.Noscript || (hidden && !f.unfolds(n) && !offscreen(n) || offscreen(n) && !standsForCell(n)) &&
		!f.aboveContent[n] {
		f.hidden = append(f.hidden, twin)
	}
}

// GuessesHidden reports whether an element would be taken for hidden without a browser, by a class that no sheet may back.
// It is also true of a hidden attribute on what may be the whole page.
func GuessesHidden(n *html.Node) bool {
	return hiddenByMarkup(n) && (element.Has(n, "class") || element.Has(n, "id") || element.Find(n, atom.H1, atom.P) != nil)
}

func hiddenByMarkup(n *html.Node) bool {
	if element.Has(n, "hidden") || element.Has(n, "popover") || n.DataAtom == atom.Dialog && !element.Has(n, "open") {
		return true
	}
	hidden := false
	for class := range strings.FieldsSeq(element.Attr(n, "class")) {
		if showsWhenWide(class) {
			return false
		}
		hidden = hidden || hidingClasses[class] || class == "md:hidden" || class == "lg:hidden" || class == "d-md-none" ||
			class == "d-lg-none"
	}
	return hidden
}

// showsWhenWide knows the utility classes that undo "hidden" on a desktop, such as md:block and d-lg-flex.
func showsWhenWide(class string) bool {
	for _, prefix := range []string{"sm:", "md:", "lg:", "xl:", "d-sm-", "d-md-", "d-lg-", "d-xl-"} {
		if display, ok := strings.CutPrefix(class, prefix); ok {
			display, _, _ = strings.Cut(display, "-")
			return slices.Contains([]string{"block", "flex", "grid", "inline", "table", "contents"}, display)
		}
	}
	return false
}

var emptyClip = regexp.MustCompile(`clip:\s*rect\(\s*([01](px)?[,\s]*){4}\)|clip-path:\s*inset\((50|100)%\)`)

// isClippedAway is the page script's rule of that name, for an inline style.
func isClippedAway(n *html.Node) bool {
	style := element.Attr(n, "style")
	return strings.Contains(style, "clip") && emptyClip.MatchString(style) && element.Find(n, atom.Math) == nil
}

func offscreen(n *html.Node) bool {
	for class := range strings.FieldsSeq(element.Attr(n, "class")) {
		if offscreenClasses[class] {
			return true
		}
	}
	return false
}

// unfolds reports whether a hidden element is one that a reader can bring up, such as the panel of a tab.
func (f *flattener) unfolds(n *html.Node) bool {
	if element.Attr(n, "role") == "tabpanel" || element.Attr(n, "hidden") == "until-found" || f.controlled[element.Attr(n, "id")] {
		return true
	}
	if n.Parent == nil || !element.IsBlock(n) {
		return false
	}
	if n.Parent.DataAtom == atom.Details || followsToggle(n) {
		return true
	}
	for _, near := range []*html.Node{n, n.Parent} {
		if foldWords.HasAny(element.Words(element.Attr(near, "class"))) {
			return true
		}
	}
	// The panels of a code group often have no role, but the group has a strip of tabs.
	if group := n.Parent.Parent; group != nil && element.Find(n, atom.Pre) != nil {
		for part := range group.ChildNodes() {
			if element.Attr(part, "role") == "tablist" || foldWords.HasAny(element.Words(element.Attr(part, "class"))) {
				return true
			}
		}
	}
	return false
}

// followsToggle knows the answer that comes right after the button with its question.
func followsToggle(n *html.Node) bool {
	before := n.PrevSibling
	for before != nil && before.Type != html.ElementNode {
		before = before.PrevSibling
	}
	for ; before != nil; before = before.FirstChild {
		if element.Attr(before, "aria-expanded") == "false" && !element.Has(before, "aria-haspopup") {
			return true
		}
	}
	return false
}

// removeHidden removes what is hidden. Without a browser it spares an element that has nearly all of the page's text,
// or its only h1: that is the page itself, waiting for a script to show it.
func (f *flattener) removeHidden(page *html.Node) {
	sizes := map[*html.Node]int{}
	for _, n := range f.hidden {
		sizes[n] = 0
	}
	total := textSize(page, sizes)
	headings := 0
	for n := range page.Descendants() {
		if n.DataAtom == atom.H1 {
			headings++
		}
	}
	const smallestPage = 500
	for _, n := range f.hidden {
		size := sizes[n]
		isPage := size >= smallestPage && (size >= total*2/3 || n.DataAtom == atom.Main ||
			headings == 1 && element.Find(n, atom.H1) != nil)
		if f.opts.Rendered || !isPage {
			element.Remove(n)
		}
	}
}

// textSize counts the bytes of text below n, and notes the count for each node that is in sizes.
func textSize(n *html.Node, sizes map[*html.Node]int) (size int) {
	if n.Type == html.TextNode {
		return len(strings.TrimSpace(n.Data))
	}
	for child := range n.ChildNodes() {
		size += textSize(child, sizes)
	}
	if _, wanted := sizes[n]; wanted {
		sizes[n] = size
	}
	return size
}
