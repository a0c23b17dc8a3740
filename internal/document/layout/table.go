package layout

import (
	"cmp"
	"slices"
)

// A table is cells at places. It may have places that no cell covers.
type table struct {
	cells         []*cell
	rows, columns int
}

// A cell covers the rows from top up to bottom, and the columns from left up to right.
type cell struct {
	top, left, bottom, right int
	words                    []Word
}

// newTable leaves out empty cells, and the rows and columns in which nothing would be lost.
func newTable(cells []*cell) *table {
	t := &table{cells: slices.DeleteFunc(cells, func(c *cell) bool { return len(c.words) == 0 })}
	t.rows = t.compact(func(c *cell) (*int, *int) { return &c.top, &c.bottom })
	t.columns = t.compact(func(c *cell) (*int, *int) { return &c.left, &c.right })
	slices.SortFunc(t.cells, func(a, b *cell) int { return cmp.Or(a.top-b.top, a.left-b.left) })
	return t
}

// compact renumbers one axis with the fewest places that still give each cell one, and returns their number.
func (t *table) compact(span func(*cell) (from, to *int)) int {
	byEnd := slices.SortedFunc(slices.Values(t.cells), func(a, b *cell) int {
		_, aEnd := span(a)
		_, bEnd := span(b)
		return *aEnd - *bEnd
	})
	var kept []int
	for _, c := range byEnd {
		if from, to := span(c); len(kept) == 0 || kept[len(kept)-1] < *from {
			kept = append(kept, *to-1)
		}
	}
	for _, c := range t.cells {
		from, to := span(c)
		*from, _ = slices.BinarySearch(kept, *from)
		*to, _ = slices.BinarySearch(kept, *to)
	}
	return len(kept)
}

// fullness is the share of the places that have text.
func (t *table) fullness() float64 {
	covered := 0
	for _, c := range t.cells {
		covered += (c.bottom - c.top) * (c.right - c.left)
	}
	return float64(covered) / float64(max(1, t.rows*t.columns))
}

// asWord returns what stands in for the table among the words around it.
func (t *table) asWord() Word {
	word := Word{Box: t.cells[0].words[0].Box, Text: "table", order: t.cells[0].words[0].order, Size: t.cells[0].words[0].Size, table: t}
	for _, c := range t.cells {
		for _, part := range c.words {
			word.Box = word.Union(part.Box)
		}
	}
	word.Baseline = word.Top + word.Size
	return word
}
