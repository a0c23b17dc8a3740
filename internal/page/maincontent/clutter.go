package maincontent

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
)

const (
	// Content is an article if at least this share of its text is prose. In a listing, links and dates are the content.
	articleShare = 0.4
	// Nothing that has more than this share of an article's text is clutter.
	clutterShare = 0.3
	// A block with more than this share of its text in links leads elsewhere.
	teaserShare = 0.75
)

// readsAsArticle is false for a manual, where a list of links is part of the text, and "date" or "author" is a name in an API.
func readsAsArticle(content *box) bool {
	return content.prose >= max(articleShare*content.text, passageLength) && element.Find(content.node, atom.Pre, atom.Code) == nil
}

// doubtClutter sets aside the dates and teasers of an article.
func doubtClutter(content, heading *box, hints Hints) {
	if hints.Story {
		content.prune(moveCaption)
	}
	content.doubt(func(b *box) bool {
		if b.text > clutterShare*content.text || b.contains(heading) || b.inSentence() || b.parent.is(atom.Td) || b.parent.is(atom.Tr) {
			return false
		}
		return b.text < passageLength/2 && detailWords.HasAny(b.names) && !b.is(atom.Time) || isTeaser(b, hints)
	})
}

// settleDoubts removes what was set aside, if it is built like a widget or lies outside the run of the text. The rest comes back.
func settleDoubts(content *box, discussion, news bool) {
	first, last := -1, -1
	note := func(b *box) bool {
		if b.paragraph > 0 || b.is(atom.Pre) || b.is(atom.Th) {
			last = b.place
			if first < 0 {
				first = b.place
			}
		}
		return !b.is(atom.Figure) && !b.is(atom.Header)
	}
	content.walk(note)
	if content.paragraph > 0 {
		// Text that stands directly in the content has no place of its own.
		first, last = textSpan(content, first, last)
	}
	var settle func(*box)
	settle = func(parent *box) {
		for _, b := range parent.children {
			settle(b)
		}
		for _, b := range parent.doubted {
			isOutside := (b.place < first || b.place > last) && !b.isSection()
			// What a forum repeats with each post has its place too.
			if isWidget(b) || reviewWords.HasAny(b.names) && isCollection(b) || isOutside || news && b.prose < b.text/2 ||
				discussion && (b.paragraph == 0 || signatureWords.HasAny(b.names)) {
				element.Remove(b.node)
				continue
			}
			b.prune(func(inner *box) bool { return isControl(inner) || isNamed(inner, chromeWords) && isWidget(inner) })
			parent.children = append(parent.children, b)
		}
		slices.SortFunc(parent.children, func(a, b *box) int { return a.place - b.place })
	}
	settle(content)
}

// textSpan widens first and last to the children of b that stand between its own words.
func textSpan(b *box, first, last int) (int, int) {
	places := map[*html.Node]int{}
	for _, child := range slices.Concat(b.children, b.doubted) {
		places[child.node] = child.place
	}
	place := b.place
	for n := range b.node.ChildNodes() {
		place = max(place, places[n])
		if element.HasWords(n) {
			if first < 0 || place+1 < first {
				first = place + 1
			}
			last = max(last, place)
		}
	}
	return first, last
}

// isSection reports whether b goes on as the text does: a heading of the same rank as an earlier one, and then paragraphs.
func (b *box) isSection() bool {
	if reviewWords.HasAny(b.names) || commentWords.HasAny(b.names) || len(b.children) < 2 ||
		element.HeadingLevel(b.children[0].node) == 0 || b.linked > b.text/10 {
		return false
	}
	isOther := func(part *box) bool {
		return !part.is(atom.P) && !part.is(atom.Ul) && !part.is(atom.Ol) && !part.is(atom.Table)
	}
	return !slices.ContainsFunc(b.children[1:], isOther) && b.prose > labelLength
}

// isWidget goes by structure: b is mostly links, has a field or a button, or is an advert's empty slot.
func isWidget(b *box) bool {
	if b.text < labelLength && advertWords.HasAny(b.names) {
		return true
	}
	if b.prose < passageLength && element.Find(b.node, atom.Input, atom.Button, atom.Form) != nil {
		return true
	}
	hasName := chromeWords.HasAny(b.names) || likelyChromeWords.HasAny(b.names) || commentWords.HasAny(b.names)
	return hasName && b.linked > b.text/2
}

// isTeaser knows a block of links to other stories. Links that a sentence announces are part of the text.
func isTeaser(b *box, hints Hints) bool {
	switch b.node.DataAtom {
	case atom.Li, atom.Dt, atom.Dd, atom.Table, atom.Thead, atom.Tbody, atom.Tr:
		return false
	}
	if !element.IsBlock(b.node) || element.HeadingLevel(b.node) > 0 || b.paragraph > 0 || b.linked <= teaserShare*b.text {
		return false
	}
	if before := b.elementBefore(); before != nil && before.DataAtom == atom.P {
		if lead := strings.TrimSpace(element.Text(before)); len(lead) > labelLength && strings.HasSuffix(lead, ":") {
			return false
		}
	}
	return hints.News || hints.Story && b.linked > labelLength && !b.is(atom.Ol)
}

// moveCaption makes a photo's plain caption its title, where it does not break into the story. It reports whether it did.
func moveCaption(b *box) bool {
	if !b.is(atom.Figcaption) && !captionWords.HasAny(b.names) || b.inSentence() || b.text > 2*passageLength ||
		element.Find(b.node, atom.Img, atom.A, atom.Math, atom.Table) != nil {
		return false
	}
	for figure := b.parent; figure != nil && figure.text < b.text+passageLength; figure = figure.parent {
		if img := figure.image; img != nil {
			title, caption := element.Attr(img, "title"), element.Text(b.node)
			if len(title) > 4*passageLength || !figure.holds(img) {
				return false
			}
			if !strings.Contains(title, caption) {
				element.Set(img, "title", title+" "+caption)
				element.Set(img, CaptionMark, "")
			}
			return true
		}
	}
	return false
}

// removeLastHeadings removes the headings of parts that are gone, such as "More stories".
func removeLastHeadings(b, heading *box) (empty bool) {
	for i := len(b.children) - 1; i >= 0 && b.own == 0; i-- {
		switch child := b.children[i]; {
		case child == heading || child.is(atom.Img):
			return false
		case element.HeadingLevel(child.node) > 0 && child.paragraph == 0:
			element.Remove(child.node)
		case !removeLastHeadings(child, heading):
			return false
		}
	}
	return b.own == 0
}

// holds reports whether n is still below b.
func (b *box) holds(n *html.Node) bool {
	for n != nil && n != b.node {
		n = n.Parent
	}
	return n != nil
}
