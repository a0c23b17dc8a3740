package listing

import (
	"cmp"
	"slices"
	"strings"
)

// mostColumns keeps items that are whole articles from making thousands.
const mostColumns = 100

// A slot is where in an item a part is. A struck price has a slot of its own, wherever it stands.
type slot struct {
	path       string
	occurrence int
	isStruck   bool
}

// A column has the parts at any of its slots, of which an item fills one at most.
type column struct {
	name  string
	kind  kind
	slots []slot
	// selector and attribute read it as a field.
	selector, attribute string
	isCell, hasSelector bool
	// parts has the one of each item of the page at hand, or nil.
	parts []*part
}

// giveSlots counts occurrences anew, since a price comes second on the items that have a struck one.
func giveSlots(parts []part) {
	counts := map[slot]int{}
	for i, p := range parts {
		at := slot{p.path, 0, p.kind == struckPrice}
		if p.kind == price && !p.isCell {
			at.path += " price"
		}
		parts[i].slot = slot{at.path, counts[at], at.isStruck}
		counts[at]++
	}
}

func (c *column) in(parts []part) *part {
	for i := range parts {
		if slices.Contains(c.slots, parts[i].slot) {
			return &parts[i]
		}
	}
	return nil
}

// extend gives a column to each slot that is new, and that holds something of its own.
func (l *List) extend(items [][]part) {
	var order []slot
	bySlot := map[slot][]*part{}
	for i, parts := range items {
		giveSlots(parts)
		for j, p := range parts {
			if bySlot[p.slot] == nil && len(order) < 4*mostColumns {
				bySlot[p.slot], order = make([]*part, len(items)), append(order, p.slot)
			}
			if bySlot[p.slot] != nil {
				bySlot[p.slot][i] = &parts[j]
			}
		}
	}
	for _, c := range l.columns {
		c.parts = make([]*part, len(items))
		for i := range items {
			c.parts[i] = c.in(items[i])
		}
	}
	known := len(l.columns)
	for _, at := range order {
		if !slices.ContainsFunc(l.columns, func(c *column) bool { return slices.Contains(c.slots, at) }) {
			l.place(at, bySlot[at])
		}
	}
	l.name(known)
}

func (l *List) place(at slot, parts []*part) {
	first := parts[slices.IndexFunc(parts, func(p *part) bool { return p != nil })]
	fresh := &column{kind: usualKind(parts), slots: []slot{at}, attribute: first.attribute, isCell: first.isCell, name: first.header, parts: parts}
	if !fresh.isCell && isLabel(parts) {
		return
	}
	if i := slices.IndexFunc(l.columns, fresh.complements); i >= 0 && !fresh.isCell {
		c := l.columns[i]
		c.slots = append(c.slots, at)
		for i, p := range parts {
			c.parts[i] = cmp.Or(c.parts[i], p)
		}
	} else if len(l.columns) < mostColumns || fresh.isCell {
		l.columns = append(l.columns, fresh)
	}
}

func usualKind(parts []*part) (usual kind) {
	counts := map[kind]int{}
	for _, p := range parts {
		if p == nil {
			continue
		}
		counts[p.kind]++
		if counts[p.kind] > counts[usual] {
			usual = p.kind
		}
	}
	return usual
}

// isLabel knows a text that only says what the next one is.
func isLabel(parts []*part) bool {
	texts := map[string]bool{}
	for _, p := range parts {
		if p != nil && !strings.HasSuffix(p.value, ":") {
			return false
		} else if p != nil {
			texts[p.value] = true
		}
	}
	return len(texts) == 1
}

// isCoveredBy reports whether each item has the column's value in one of the others too.
func (c *column) isCoveredBy(columns []*column) bool {
	for i, p := range c.parts {
		has := func(other *column) bool {
			return other != c && other.parts[i] != nil && other.parts[i].value == p.value
		}
		if p != nil && !slices.ContainsFunc(columns, has) {
			return false
		}
	}
	return true
}

// complements reports whether two columns are one thing, which the items mark up in two ways.
func (c *column) complements(other *column) bool {
	lastStep := func(c *column) string { return c.slots[0].path[strings.LastIndex(c.slots[0].path, ">")+1:] }
	if c.kind != other.kind || c.attribute != other.attribute || (c.kind == words || c.kind == link) && (lastStep(c) != lastStep(other) || c.kind == words && !strings.Contains(lastStep(c), ".")) {
		return false
	}
	for i, p := range c.parts {
		if p != nil && other.parts[i] != nil {
			return false
		}
	}
	return true
}
