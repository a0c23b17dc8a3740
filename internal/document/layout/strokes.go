package layout

import (
	"cmp"
	"math"
	"slices"
)

// readStrokes finds the level lines that belong to the text.
func readStrokes(page *Page) {
	if len(page.Rules) == 0 {
		return
	}
	byBaseline := make([]*Word, len(page.Words))
	for i := range page.Words {
		byBaseline[i] = &page.Words[i]
	}
	slices.SortFunc(byBaseline, func(a, b *Word) int { return cmp.Or(cmp.Compare(a.Baseline, b.Baseline), cmp.Compare(a.Left, b.Left)) })
	const reach, mostNear = 24, 400
	page.Rules = slices.DeleteFunc(page.Rules, func(rule Box) bool {
		_, y := rule.middle()
		from, _ := slices.BinarySearchFunc(byBaseline, y-2, func(w *Word, y float64) int { return cmp.Compare(w.Baseline, y) })
		to, _ := slices.BinarySearchFunc(byBaseline, y+reach, func(w *Word, y float64) int { return cmp.Compare(w.Baseline, y) })
		near := byBaseline[from:min(to, from+mostNear)]
		return rule.Width() > 2*rule.Height() && (strikeOut(rule, near) || addUnderscore(rule, near))
	})
}

// strikeOut marks the words that a line runs through, if it ends where they do. A chart's grid runs on.
func strikeOut(rule Box, near []*Word) bool {
	var crossed []*Word
	_, y := rule.middle()
	left, right, covered := math.Inf(1), math.Inf(-1), 0.0
	for _, word := range near {
		x, _ := word.middle()
		rise := (word.Baseline - y) / word.Size
		if !word.Turned && rise > 0.15 && rise < 0.45 && rule.Left < x && x < rule.Right {
			crossed, left, right, covered = append(crossed, word), min(left, word.Left), max(right, word.Right), covered+word.Width()
		}
	}
	if crossed == nil || covered < 0.6*rule.Width() || max(math.Abs(left-rule.Left), math.Abs(right-rule.Right)) > 0.6*crossed[0].Size {
		return false
	}
	for _, word := range crossed {
		word.struck = true
	}
	return true
}

// addUnderscore knows the one that TeX draws as a line between two parts of a name.
func addUnderscore(rule Box, near []*Word) bool {
	_, y := rule.middle()
	for i := 1; i < len(near); i++ {
		before, after, size := near[i-1], near[i], near[i].Size
		isBetween := math.Abs(rule.Left-before.Right) < 0.25*size && math.Abs(after.Left-rule.Right) < 0.25*size
		if isBetween && before.Baseline == after.Baseline && math.Abs(y-after.Baseline) < 0.1*size && rule.Width() < 0.7*size {
			before.Text, before.Right, after.Joined = before.Text+"_", after.Left, true
			return true
		}
	}
	return false
}
