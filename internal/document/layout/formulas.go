package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
)

// markScripts finds the exponents and indices among words that are in the file's order.
func markScripts(words []Word) {
	base, right := 0, 0.0
	for i := range words {
		word, on := &words[i], words[base]
		rise := (on.Baseline - word.Baseline) / on.Size
		isAttached := i > 0 && !word.Turned && !on.Turned && word.Left > on.Right-0.3*on.Size && word.Left < right+0.25*on.Size
		isSmall := word.Size < 0.92*on.Size && word.Size > 0.4*on.Size
		switch {
		case isAttached && rise < 0.7 && (isSmall && rise > 0.12 || word.Joined && word.Size < 1.05*on.Size && rise > 0.25):
			word.script = "sup"
		case isAttached && isSmall && rise < -0.06 && rise > -0.45:
			word.script = "sub"
		default:
			base, right = i, word.Right
			continue
		}
		word.Baseline, right = on.Baseline, max(right, word.Right)
	}
}

// longestBar is that of a fraction or a root, in points. A page with more than mostBars short lines is a drawing or a table.
const longestBar, mostBars = 250, 300

// joinFractions writes what is stacked on a bar as one word, a/b, and puts what a root covers in brackets.
func joinFractions(page *Page) {
	bars := slices.DeleteFunc(slices.Clone(page.Rules), func(b Box) bool { return b.Width() > longestBar || b.Width() < 2*b.Height() })
	if len(bars) > mostBars {
		return
	}
	// An inner one is shorter.
	slices.SortStableFunc(bars, func(a, b Box) int { return cmp.Compare(a.Width(), b.Width()) })
	for _, bar := range bars {
		joined, parts := stackOn(bar, page.Words)
		if parts == nil {
			continue
		}
		page.Words[parts[0]] = joined
		for _, i := range slices.Backward(parts[1:]) {
			page.Words = slices.Delete(page.Words, i, i+1)
		}
		page.Rules = slices.DeleteFunc(page.Rules, func(b Box) bool { return b == bar })
	}
}

// stackOn returns the word for a bar's fraction or root, and the places of those that it replaces, or none.
func stackOn(bar Box, words []Word) (joined Word, parts []int) {
	var above, below []Word
	var beside, root *Word
	_, y := bar.middle()
	for i := range words {
		word := &words[i]
		drop, gap := (word.Baseline-y)/word.Size, max(bar.Left-word.Right, word.Left-bar.Right)/word.Size
		isWithin := word.Left > bar.Left-1 && word.Right < bar.Right+1
		switch {
		case word.Turned || math.Abs(drop) > 1.6:
		case word.Text == "√" && math.Abs(word.Right-bar.Left) < 2:
			root, parts = word, append(parts, i)
		case isWithin && drop < 0 && drop > -1.2:
			above, parts = append(above, *word), append(parts, i)
		case isWithin && drop > 0.5 && drop < 1.35:
			below, parts = append(below, *word), append(parts, i)
		// The line that a fraction stands in runs through its bar. An underlined word has no such neighbour.
		case gap > -0.1 && gap < 1.2 && drop > 0.15 && drop < 0.45:
			beside = word
		}
	}
	switch {
	case len(below) == 0:
		return joined, nil
	case root != nil:
		joined = below[0]
		joined.Left, joined.Right, joined.Text = root.Left, bar.Right, "√"+term(below)
		return joined, slices.DeleteFunc(parts, func(i int) bool { return words[i].Baseline < y && words[i].Text != "√" })
	case len(above) == 0 || beside == nil:
		return joined, nil
	}
	top, bottom := newLine(above), newLine(below)
	isCentred := func(l line) bool { return math.Abs(l.Left+l.Right-bar.Left-bar.Right) < 0.6*l.size }
	if !isCentred(top) || !isCentred(bottom) || bar.Width()-max(top.Width(), bottom.Width()) > 0.8*top.size {
		return joined, nil
	}
	box := Box{bar.Left, beside.Top, bar.Right, beside.Bottom}
	return Word{Box: box, Text: term(above) + "/" + term(below), Baseline: beside.Baseline, Size: beside.Size}, parts
}

// term writes words as one operand.
func term(words []Word) string {
	markScripts(words)
	var text strings.Builder
	for _, word := range words {
		if word.script != "" {
			word.Text = map[string]string{"sup": "^", "sub": "_"}[word.script] + bracketed(word.Text)
		}
		text.WriteString(" " + word.Text)
	}
	return bracketed(strings.NewReplacer(" ^", "^", " _", "_").Replace(text.String())[1:])
}

func bracketed(text string) string {
	if len([]rune(text)) > 1 && strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) && r != '.' }) {
		return "(" + text + ")"
	}
	return text
}
