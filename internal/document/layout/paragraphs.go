package layout

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

type blockKind int

const (
	paragraph blockKind = iota
	heading
	item
	code
)

// A block is a paragraph of some kind, a table, a picture, or links that have no text.
type block struct {
	kind    blockKind
	lines   []line
	links   []string
	picture *Picture
	// isAside is set for what does not interrupt a sentence, and opensColumn for a column's first block.
	isAside, opensColumn bool
}

func (b block) last() line { return b.lines[len(b.lines)-1] }

// blocksOf groups the lines of one column.
func blocksOf(lines []line, body body) (blocks []block) {
	area, leading := lines[0].Box, leadingOf(lines)
	for _, l := range lines {
		area = area.Union(l.Box)
	}
	kinds := kindsOf(lines, body)
	for i, l := range lines {
		kind := kinds[i]
		if i > 0 && continues(blocks[len(blocks)-1], l, kind, area, leading) {
			blocks[len(blocks)-1].lines = append(blocks[len(blocks)-1].lines, l)
		} else {
			blocks = append(blocks, block{kind: kind, lines: []line{l}, opensColumn: i == 0, isAside: l.table() != nil ||
				l.size < 0.9*body.size})
		}
	}
	for i, b := range blocks {
		words := wordsOf(b.lines)
		endsSentence := strings.ContainsRune(".,;", lastRune(words[len(words)-1].Text)) && b.lines[0].size < 1.15*body.size
		if b.kind == heading && (len(b.lines) > 3 || len(words) > 25 || endsSentence || caption.MatchString(b.lines[0].text())) {
			blocks[i].kind = paragraph
		}
	}
	return blocks
}

// leadingOf returns the usual distance between lines, in sizes of their font.
func leadingOf(lines []line) float64 {
	var steps []float64
	for i := 1; i < len(lines); i++ {
		if step := (lines[i].baseline - lines[i-1].baseline) / lines[i].size; step > 0.9 && step < 2.6 && lines[i-1].isProse() {
			steps = append(steps, step)
		}
	}
	if len(steps) < 3 {
		return 1.3
	}
	return slices.Sorted(slices.Values(steps))[len(steps)/4]
}

// kindsOf takes a long run of what would be headings for text in a larger or a bold font.
func kindsOf(lines []line, body body) []blockKind {
	kinds := make([]blockKind, len(lines))
	for start := 0; start < len(lines); {
		end := start
		for ; end < len(lines) && math.Abs(lines[end].size-lines[start].size) < 0.3 &&
			lines[end].isBold() == lines[start].isBold(); end++ {
			kinds[end] = kindOf(lines[end], body)
		}
		headings := count(kinds[start:end], func(kind blockKind) bool { return kind == heading })
		if headings > 3 && count(lines[start:end], line.isProse) > 3 {
			own := body
			own.size, own.Bold = lines[start].size, true
			for i := start; i < end; i++ {
				kinds[i] = kindOf(lines[i], own)
			}
		}
		start = max(end, start+1)
	}
	return kinds
}

func kindOf(l line, body body) blockKind {
	first, isLarge := l.words[0].Text, l.size > 1.15*body.size
	switch {
	case l.table() != nil:
		return paragraph
	case l.isMono() && !body.Mono && !isLarge:
		return code
	case len(l.words) > 1 && bullet.MatchString(first):
		return item
	case (isLarge || l.isBold() && !body.Bold && l.size > 0.95*body.size) && strings.ContainsFunc(l.text(), unicode.IsLetter):
		return heading
	case len(l.words) > 1 && numbered.MatchString(first):
		return item
	}
	return paragraph
}

// continues reports whether a line is more of the block above it.
func continues(b block, l line, kind blockKind, column Box, leading float64) bool {
	last := b.last()
	step := (l.baseline - last.baseline) / max(l.size, last.size)
	if last.table() != nil || l.table() != nil {
		return false
	}
	if b.kind == code {
		return kind == code && step < 2.7*leading
	}
	if step > leading+0.25 || math.Abs(l.size-last.size) > 0.13*l.size && kind != code {
		return false
	}
	// A line is full if the next word would not have fitted on it.
	next := l.words[0].Width()
	if isUnspaced(firstRune(l.words[0].Text)) {
		next = l.size
	}
	isFull := last.Right+next+2*l.size > column.Right
	runsOn := isFull && !strings.ContainsRune(".:!?", lastRune(last.text()))
	switch {
	case b.kind == heading:
		return kind == heading && !startsNumbered(l) || kind == paragraph && isFull && startsSmall(l.text())
	case kind == item:
		// A sentence may have a dash or a number at the start of a line.
		return runsOn && b.kind == paragraph && last.isProse() && !strings.ContainsAny(l.words[0].Text, "•●▪■") &&
			l.words[0].Text != "1." &&
			math.Abs(l.Left-last.Left) < 1
	case kind != paragraph:
		return runsOn
	case b.kind == item:
		return l.Left > b.lines[0].Left+0.5*l.size || runsOn
	}
	isIndented := l.Left > last.Left+0.5*l.size && (len(b.lines) > 1 || !isFull)
	return startsSmall(l.text()) || runsOn && !leader.MatchString(last.text()) || isFull && !isIndented
}

func startsNumbered(l line) bool {
	return unicode.IsDigit(firstRune(l.words[0].Text)) && strings.Contains(l.words[0].Text, ".")
}

// joinBroken puts together a paragraph that goes on in the next column or on the next page.
func joinBroken(blocks []block) (joined []block) {
	open := -1
	for _, b := range blocks {
		if b.opensColumn && b.kind == paragraph && !b.isAside && open >= 0 && unicode.IsLower(firstRune(b.lines[0].text())) {
			joined[open].lines = append(joined[open].lines, b.lines...)
		} else if joined = append(joined, b); !b.isAside {
			open = len(joined) - 1
		}
		if open >= 0 && (joined[open].kind == heading || joined[open].kind == code ||
			strings.ContainsRune(".!?:", lastRune(joined[open].last().text()))) {
			open = -1
		}
	}
	return joined
}
