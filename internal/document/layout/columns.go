package layout

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

const (
	deepestSplit = 12
	// mostGutters is how many places across a page are tried.
	mostGutters = 16
)

// A gutter is white space at x, beside the lines from start up to end.
type gutter struct {
	x                 float64
	start, end, score int
}

// readingOrder splits words into single columns, each as its lines.
func readingOrder(words []Word, depth int) [][]line {
	lines := linesOf(words)
	if len(lines) == 0 {
		return nil
	}
	g := findGutter(lines)
	if g.score == 0 || depth == deepestSplit {
		return [][]line{lines}
	}
	var left, right []Word
	for _, word := range wordsOf(lines[g.start:g.end]) {
		if word.Left < g.x {
			left = append(left, word)
		} else {
			right = append(right, word)
		}
	}
	if isRightToLeft(words) {
		left, right = right, left
	}
	var columns [][]line
	for _, part := range [][]Word{wordsOf(lines[:g.start]), left, right, wordsOf(lines[g.end:])} {
		columns = append(columns, readingOrder(part, depth+1)...)
	}
	return columns
}

// findGutter tries the places at which many phrases start.
func findGutter(lines []line) (best gutter) {
	phrases := make([][]line, len(lines))
	starts := map[float64]int{}
	for i, l := range lines {
		phrases[i] = l.phrases()
		for _, phrase := range phrases[i] {
			starts[math.Floor(phrase.Left/2)*2-3] += len(phrase.words)
		}
	}
	places := slices.SortedFunc(maps.Keys(starts), func(a, b float64) int { return cmp.Or(starts[b]-starts[a], cmp.Compare(a, b)) })
	for _, x := range places[:min(len(places), mostGutters)] {
		crosses := func(phrase line) bool { return phrase.Left < x && phrase.Right > x-2 }
		for start := 0; start < len(lines); start++ {
			end := start
			for end < len(lines) && !slices.ContainsFunc(phrases[end], crosses) {
				end++
			}
			if g := judgeGutter(phrases, gutter{x: x, start: start, end: end}); g.score > best.score {
				best = g
			}
			start = end
		}
	}
	return best
}

// A side is what lies on one side of a gutter.
type side struct {
	lines, prose int
	// first and last are the places in the file of its first and last line of prose.
	first, last int
}

func (s *side) add(phrases []line) (isProse bool) {
	if len(phrases) == 0 {
		return false
	}
	s.lines++
	if isProse = len(phrases) <= 2 && slices.ContainsFunc(phrases, line.isProse) && !slices.ContainsFunc(phrases, isFigure); isProse {
		if s.prose == 0 {
			s.first = phrases[0].words[0].order
		}
		s.prose, s.last = s.prose+1, phrases[0].words[0].order
	}
	return isProse
}

func isFigure(phrase line) bool {
	return len(phrase.words) == 1 && isNumber(phrase.words[0].Text) && !numbered.MatchString(phrase.words[0].Text)
}

func splitAt(phrases []line, x float64) (left, right []line) {
	i := count(phrases, func(phrase line) bool { return phrase.Left < x })
	return phrases[:i], phrases[i:]
}

// judgeGutter tells columns of text from those of a table: they hold prose, and the file has one after the other, not row by row.
func judgeGutter(phrases [][]line, g gutter) gutter {
	var left, right side
	var all []Word
	first, last := g.end, g.start
	for i := g.start; i < g.end; i++ {
		before, after := splitAt(phrases[i], g.x)
		leftIsProse, rightIsProse := left.add(before), right.add(after)
		if leftIsProse || rightIsProse {
			first, last = min(first, i), i
		}
		for _, phrase := range phrases[i] {
			all = append(all, phrase.words[0])
		}
	}
	if left.lines == 0 || right.lines == 0 || first > last {
		return g
	}
	slices.SortFunc(all, func(a, b Word) int { return a.order - b.order })
	changes := 0
	for i := 1; i < len(all); i++ {
		if (all[i].Left < g.x) != (all[i-1].Left < g.x) {
			changes++
		}
	}
	inTurn := changes <= 1+min(left.lines, right.lines)/4
	isText := func(s side, least int) bool { return s.prose >= least && s.prose*5 >= s.lines*3 }
	switch {
	case inTurn && min(left.prose, right.prose) >= 2 && (isText(left, 2) && isText(right, 2) || min(left.prose, right.prose) >= 8):
	case inTurn && (isText(left, 5) || isText(right, 5)) && !shareBaselines(phrases[g.start:g.end], g.x):
	case isText(left, 3) && isText(right, 3) && left.prose*4 > right.prose*3 || min(left.prose, right.prose) >= 15:
	default:
		return g
	}
	g.score = left.prose + right.prose
	if !inTurn || left.prose == 0 || right.prose == 0 || left.first > right.first {
		return g
	}
	// What the file has before the left column or after the right one is above or below both.
	for i := first - 1; i >= g.start; i-- {
		if _, after := splitAt(phrases[i], g.x); len(after) > 0 && after[0].words[0].order < left.first {
			g.start = i + 1
		}
	}
	for i := last + 1; i < g.end; i++ {
		if before, _ := splitAt(phrases[i], g.x); len(before) > 0 && before[0].words[0].order > right.last {
			g.end = i
		}
	}
	return g
}

// shareBaselines reports whether nearly all that is on the sparser side has something level with it on the other, as in a table.
func shareBaselines(phrases [][]line, x float64) bool {
	left, right, both := 0, 0, 0
	for _, row := range phrases {
		before, after := splitAt(row, x)
		left, right = left+min(len(before), 1), right+min(len(after), 1)
		if len(before) > 0 && len(after) > 0 && math.Abs(before[0].baseline-after[0].baseline) < 1 {
			both++
		}
	}
	return both*10 >= min(left, right)*8
}
