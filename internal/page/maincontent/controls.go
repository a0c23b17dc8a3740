package maincontent

import (
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
	"github.com/yoink-browser/yoink/internal/page/number"
)

// leastTicked is how many linked items make a form a list with boxes to tick.
const leastTicked = 3

// isControl knows forms and buttons. A button that unfolds something or sorts a column is its heading, and is kept.
func isControl(b *box) bool {
	switch b.node.DataAtom {
	case atom.Button:
		unfolds := element.Has(b.node, "aria-expanded") || b.role() == "tab" || element.HeadingLevel(b.parent.node) > 0
		if b.parent.is(atom.Th) || b.parent.parent != nil && b.parent.parent.is(atom.Th) {
			return false
		}
		return !b.inSentence() && (!unfolds && b.text < labelLength || element.Has(b.node, "aria-haspopup"))
	case atom.Form:
		return b.prose < passageLength/3 && !b.wrapsContent()
	}
	return false
}

// wrapsContent knows a form around what its buttons act on: a table, a list of linked items, or a price.
func (b *box) wrapsContent() bool {
	found, items := false, 0
	b.walk(func(part *box) bool {
		switch {
		case part.is(atom.Label) || part.is(atom.Button):
			return false
		case part.is(atom.Td):
			found = found || part.text > 0 && part.inDataTable()
		case part.is(atom.Li) || part.is(atom.Tr):
			if part.linked > 0 && element.Find(part.node, atom.Input) != nil {
				items++
			}
		case part.own > 0 && part.text < labelLength:
			for amount := range number.Amounts(element.Text(part.node)) {
				found = found || amount.Sign != ""
			}
		}
		return !found
	})
	return found || items >= leastTicked
}
