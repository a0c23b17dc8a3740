package layout

import (
	"cmp"
	"slices"
	"sort"
)

const mostPlaces = 20_000

// replaceRuledTables puts one word in place of all that each grid of lines holds, if that reads as a table.
func replaceRuledTables(words []Word, r rules) []Word {
	grids := r.grids()
	// A table may stand inside a frame.
	slices.SortStableFunc(grids, func(a, b rules) int {
		return cmp.Compare(a.level[len(a.level)-1].at-a.level[0].at, b.level[len(b.level)-1].at-b.level[0].at)
	})
	for _, grid := range grids {
		xs, ys := edges(grid.upright, grid.level), edges(grid.level, grid.upright)
		if len(xs) < 3 || len(ys) < 3 || len(xs)*len(ys) > mostPlaces {
			continue
		}
		area := Box{xs[0], ys[0], xs[len(xs)-1], ys[len(ys)-1]}
		var inside, outside []Word
		for _, word := range words {
			if area.Covers(word.Box) {
				inside = append(inside, word)
			} else {
				outside = append(outside, word)
			}
		}
		if len(inside) < 3 || slices.ContainsFunc(inside, func(w Word) bool { return w.table != nil }) {
			continue
		}
		if t, around := ruledTable(inside, grid, xs, ys, r); t != nil {
			words = append(append(outside, around...), t.asWord())
		}
	}
	return words
}

// ruledTable returns nil for a chart or a form. A title and notes that share the table's frame are returned apart.
func ruledTable(words []Word, grid rules, xs, ys []float64, all rules) (t *table, around []Word) {
	cells, at := gridCells(grid, xs, ys)
	for _, word := range words {
		x, y := word.middle()
		c := at[placeOf(ys, y)][placeOf(xs, x)]
		c.words = append(c.words, word)
	}
	framed := len(cells)
	var parts []*cell
	for _, c := range cells {
		for _, part := range c.splitAcross(xs) {
			parts = append(parts, part.splitDown(ys)...)
		}
	}
	t = newTable(parts)
	if t.columns < 2 || t.rows < 2 || t.fullness() < 0.3 || len(t.cells)*5 < framed {
		return nil, nil
	}
	isNote := func(c *cell) bool { return c.right-c.left == t.columns && len(c.words) > 5 }
	for len(t.cells) > 0 && isNote(t.cells[0]) {
		around, t.cells = append(around, t.cells[0].words...), t.cells[1:]
	}
	for last := len(t.cells) - 1; last > 0 && isNote(t.cells[last]); last-- {
		around, t.cells = append(around, t.cells[last].words...), t.cells[:last]
	}
	t = newTable(t.cells)
	if t.rows < 1 || t.columns < 2 {
		return nil, nil
	}
	if hasHiddenColumns(t) {
		var inside []Word
		for _, c := range t.cells {
			inside = append(inside, c.words...)
		}
		if finer := alignedTable(linesOf(inside), all); finer.columns > t.columns {
			return finer, around
		}
	}
	t = splitRows(t)
	if t.rows < 2 {
		return nil, nil
	}
	return t, around
}

func placeOf(edges []float64, at float64) int {
	return min(max(sort.SearchFloat64s(edges, at)-1, 0), len(edges)-2)
}

// gridCells grows each cell to the right and down until it meets a line. at has the cell for each place.
func gridCells(grid rules, xs, ys []float64) (cells []*cell, at [][]*cell) {
	rows, columns := len(ys)-1, len(xs)-1
	at = make([][]*cell, rows)
	for y := range at {
		at[y] = make([]*cell, columns)
	}
	wallBefore := func(y, x int) bool { return passes(grid.upright, xs[x]-1, xs[x]+1, (ys[y]+ys[y+1])/2) }
	for y := range rows {
		for x := range columns {
			if at[y][x] != nil {
				continue
			}
			c := &cell{top: y, left: x, bottom: y + 1, right: x + 1}
			for c.right < columns && at[y][c.right] == nil && !wallBefore(y, c.right) {
				c.right++
			}
			for isOpen := true; isOpen && c.bottom < rows; {
				for i := x; i < c.right; i++ {
					isOpen = isOpen && !passes(grid.level, ys[c.bottom]-1, ys[c.bottom]+1, (xs[i]+xs[i+1])/2) &&
						(i == x || !wallBefore(c.bottom, i))
				}
				if isOpen {
					c.bottom++
				}
			}
			for _, row := range at[c.top:c.bottom] {
				for i := c.left; i < c.right; i++ {
					row[i] = c
				}
			}
			cells = append(cells, c)
		}
	}
	return cells, at
}

// splitAcross parts a cell whose phrases keep to the columns that it spans, as in the unshaded rows of a striped table.
func (c *cell) splitAcross(xs []float64) []*cell {
	if c.right-c.left == 1 {
		return []*cell{c}
	}
	parts := make([]*cell, c.right-c.left)
	for _, l := range linesOf(c.words) {
		for _, phrase := range l.phrases() {
			x := placeOf(xs, phrase.Left+slack)
			if x != placeOf(xs, phrase.Right-slack) || x < c.left || x >= c.right {
				return []*cell{c}
			}
			parts[x-c.left] = cmp.Or(parts[x-c.left], &cell{top: c.top, left: x, bottom: c.bottom, right: x + 1})
			parts[x-c.left].words = append(parts[x-c.left].words, phrase.words...)
		}
	}
	return c.unless(parts)
}

// splitDown parts a cell that has a blank line wherever its neighbours have a rule.
func (c *cell) splitDown(ys []float64) []*cell {
	parts := make([]*cell, c.bottom-c.top)
	lines := linesOf(c.words)
	for i, l := range lines {
		_, middle := l.middle()
		y := min(max(placeOf(ys, middle), c.top), c.bottom-1)
		if parts[y-c.top] == nil && i > 0 && l.Top-lines[i-1].Bottom < 0.5*l.size && !isNumber(l.text()) {
			return []*cell{c}
		}
		parts[y-c.top] = cmp.Or(parts[y-c.top], &cell{top: y, left: c.left, bottom: y + 1, right: c.right})
		parts[y-c.top].words = append(parts[y-c.top].words, l.words...)
	}
	return c.unless(parts)
}

// unless returns the parts if there are several, and else the cell.
func (c *cell) unless(parts []*cell) []*cell {
	parts = slices.DeleteFunc(parts, func(part *cell) bool { return part == nil })
	if len(parts) < 2 {
		return []*cell{c}
	}
	return parts
}

// hasHiddenColumns reports whether many cells hold numbers side by side, so that the lines part only groups of columns.
func hasHiddenColumns(t *table) bool {
	lines, parted := 0, 0
	for _, c := range t.cells {
		for _, l := range linesOf(c.words) {
			lines++
			if phrases := l.phrases(); len(phrases) > 1 &&
				(slices.ContainsFunc(phrases[1:], isFigure) || len(phrases) >= t.columns && c.right-c.left > 1) {
				parted++
			}
		}
	}
	return parted >= 3 && parted*6 > lines
}

// splitRows finds the rows that no lines part: those in which several cells hold a stack of values, level with each other.
func splitRows(t *table) *table {
	byRow := make([][]*cell, t.rows)
	for _, c := range t.cells {
		byRow[c.top] = append(byRow[c.top], c)
	}
	// start has the new number of each row.
	start := make([]int, t.rows+1)
	cuts := make([][]float64, t.rows)
	for y, cells := range byRow {
		cuts[y] = rowCuts(cells)
		start[y+1] = start[y] + len(cuts[y]) + 1
	}
	var cells []*cell
	for _, c := range t.cells {
		own := cuts[c.top]
		if c.bottom-c.top > 1 || len(own) == 0 {
			cells = append(cells, &cell{start[c.top], c.left, start[c.bottom], c.right, c.words})
			continue
		}
		parts := make([]*cell, len(own)+1)
		for i := range parts {
			parts[i] = &cell{top: start[c.top] + i, left: c.left, bottom: start[c.top] + i + 1, right: c.right}
		}
		for _, word := range c.words {
			_, y := word.middle()
			part := parts[sort.SearchFloat64s(own, y)]
			part.words = append(part.words, word)
		}
		cells = append(cells, parts...)
	}
	return newTable(cells)
}

// rowCuts returns the heights at which a ruled row is to be parted.
func rowCuts(cells []*cell) (cuts []float64) {
	var rows []textRow
	var words []Word
	columnOf := map[int]int{}
	stacks, single := 0, 0
	for _, c := range cells {
		if c.bottom-c.top > 1 {
			continue
		}
		lines := linesOf(c.words)
		if values := count(lines, func(l line) bool { return isNumber(l.text()) }); values >= 2 && values*3 > len(lines)*2 {
			stacks++
		} else if len(lines) == 1 {
			single++
		}
		for _, word := range c.words {
			words, columnOf[word.order] = append(words, word), c.left
		}
	}
	lines := linesOf(words)
	// A value with its error below it, beside one name, is one row.
	if stacks == 0 || single > 0 && len(lines) < 4 {
		return nil
	}
	for _, l := range lines {
		row := textRow{Box: l.Box, size: l.size}
		for _, word := range l.words {
			row.put(columnOf[word.order], columnOf[word.order]+1, []Word{word})
		}
		rows = append(rows, row)
	}
	rows = joinWrapped(rows, rules{})
	for i := 1; i < len(rows); i++ {
		cuts = append(cuts, (rows[i-1].Bottom+rows[i].Top)/2)
	}
	slices.Sort(cuts)
	return cuts
}
