package layout

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

// A textRow is one or more lines of a table, with their words in cells from left to right. The cells have no row yet.
type textRow struct {
	Box
	size  float64
	cells []*cell
}

// put adds words, and makes one cell of all that then overlap.
func (r *textRow) put(left, right int, words []Word) {
	joined := &cell{left: left, right: right}
	r.cells = slices.DeleteFunc(r.cells, func(c *cell) bool {
		overlaps := c.left < right && left < c.right
		if overlaps {
			joined.left, joined.right, joined.words = min(joined.left, c.left), max(joined.right, c.right),
				append(joined.words, c.words...)
		}
		return overlaps
	})
	joined.words = append(joined.words, words...)
	r.cells = slices.Insert(r.cells, count(r.cells, func(c *cell) bool { return c.left < joined.left }), joined)
}

// place puts a phrase in its column. One that reaches into several is split where a wide space lies between them.
func (r *textRow) place(phrase line, columns []column) {
	from, to := overlapped(columns, phrase.Box)
	if from == to {
		r.put(max(from-1, 0), min(from+1, len(columns)), phrase.words)
		return
	}
	for i := 1; i < len(phrase.words) && to > from+1; i++ {
		before, after := newLine(phrase.words[:i]), newLine(phrase.words[i:])
		firstFrom, firstTo := overlapped(columns, before.Box)
		restFrom, restTo := overlapped(columns, after.Box)
		isWide := after.Left-before.Right > 0.42*phrase.size || isNumber(after.text()) && from == 0
		if firstTo == firstFrom+1 && restFrom >= firstTo && restTo > restFrom && isWide {
			r.put(firstFrom, firstTo, before.words)
			r.place(after, columns)
			return
		}
	}
	r.put(from, to, phrase.words)
}

func (r *textRow) absorb(other textRow) {
	r.Box = r.Union(other.Box)
	for _, c := range other.cells {
		r.put(c.left, c.right, c.words)
	}
}

func (c *cell) text() string { return line{words: c.words}.text() }

func (r *textRow) values() int {
	return count(r.cells, func(c *cell) bool { return c.left > 0 && isNumber(c.text()) })
}

func (r *textRow) hasName() bool { return r.cells[0].left == 0 }

// fits reports whether each cell of below is under one of the same width, or under none.
func (r *textRow) fits(below textRow) bool {
	return !slices.ContainsFunc(below.cells, func(b *cell) bool {
		return slices.ContainsFunc(r.cells, func(a *cell) bool {
			return a.left < b.right && b.left < a.right && (a.left != b.left || a.right != b.right)
		})
	})
}

func isRuledOff(above, below textRow, r rules) bool {
	x, _ := below.cells[len(below.cells)-1].words[0].middle()
	return passes(r.level, above.Bottom-0.3*above.size, below.Top+0.2*below.size, x)
}

// joinHeader makes one row of the lines of a table's heading, apart from those that head several columns.
func joinHeader(rows []textRow, columns []column, r rules) []textRow {
	// The heading ends at the first line that has a name and a value, or before that at a line across the table.
	end := slices.IndexFunc(rows, func(row textRow) bool { return row.hasName() && row.values() > 0 && !row.hasOnlyYears() })
	for i := 1; i < min(len(rows), 8) && (end < 0 || i <= end); i++ {
		if rows[i].hasName() && passes(r.level, rows[i-1].Bottom-2, rows[i].Top+2, (columns[0].left+columns[0].right)/2) &&
			i < len(rows)-1 {
			end = i
			break
		}
	}
	for end > 1 && len(rows[end-1].cells) == 1 && rows[end-1].hasName() {
		end--
	}
	if end < 2 || end > 8 {
		return rows
	}
	// Each cell joins the one below it, unless it heads more than that one.
	header := []textRow{rows[end-1]}
	for i := end - 2; i >= 0; i-- {
		upper := textRow{Box: rows[i].Box, size: rows[i].size}
		for _, c := range rows[i].cells {
			spread(c, rows[i], columns, r)
			one := textRow{Box: rows[i].Box, size: rows[i].size, cells: []*cell{c}}
			lowest := len(header) - 1
			into := 0
			for into < lowest && !header[into].covers(c) {
				into++
			}
			x, _ := c.words[0].middle()
			if header[into].fits(one) && !passes(r.level, one.Bottom-2, rows[i+1].Top+1, x) {
				header[into].absorb(one)
			} else if into > 0 {
				header[into-1].absorb(one)
			} else {
				upper.put(c.left, c.right, c.words)
			}
		}
		if len(upper.cells) > 0 {
			header = slices.Insert(header, 0, upper)
		}
	}
	return append(header, rows[end:]...)
}

func (r *textRow) covers(c *cell) bool {
	return slices.ContainsFunc(r.cells, func(own *cell) bool { return own.left < c.right && c.left < own.right })
}

// spread widens a heading to the columns that the short line under it spans.
func spread(c *cell, row textRow, columns []column, r rules) {
	x, _ := newLine(c.words).middle()
	for _, s := range r.level {
		if s.at < row.Bottom-2 || s.at > row.Bottom+row.size || x < s.from || x > s.to {
			continue
		}
		from, to := overlapped(columns, Box{Left: s.from + slack, Right: s.to - slack})
		isShared := slices.ContainsFunc(row.cells, func(other *cell) bool { return other != c && other.left < to && from < other.right })
		if from > 0 && from <= c.left && c.right <= to && !isShared {
			c.left, c.right = from, to
		}
	}
}

func (r *textRow) hasOnlyYears() bool {
	return !slices.ContainsFunc(r.cells[1:], func(c *cell) bool {
		text := c.text()
		return isNumber(text) && (len(text) != 4 || !strings.HasPrefix(text, "19") && !strings.HasPrefix(text, "20"))
	})
}

// joinWrapped puts the further lines of a cell in the row where it began.
func joinWrapped(rows []textRow, r rules) (joined []textRow) {
	ruled, widest := 0, 0.0
	var gaps []float64
	for i := 1; i < len(rows); i++ {
		gaps = append(gaps, rows[i].Top-rows[i-1].Bottom)
		if isRuledOff(rows[i-1], rows[i], r) {
			ruled++
		}
	}
	if len(gaps) > 0 {
		widest = slices.Sorted(slices.Values(gaps))[len(gaps)*3/4]
	}
	hasValues := count(rows, func(row textRow) bool { return row.values() > 0 })
	// Where most rows have lines between them, those that have none are one.
	byRules := ruled >= 3 && ruled*4 >= len(rows) && ruled >= hasValues*3/4
	for i, row := range rows {
		last := len(joined) - 1
		if last < 0 || isRuledOff(rows[i-1], row, r) || !joined[last].fits(row) {
			joined = append(joined, row)
			continue
		}
		above := &joined[last]
		bothHaveValues := above.values() > 0 && row.values() > 0
		isTight := gaps[i-1] < math.Max(widest, 0)-0.25*row.size
		isClose := gaps[i-1] < 0.6*row.size
		var wraps bool
		switch {
		case gaps[i-1] < -0.2*row.size: // a cell that is centred beside two lines
			wraps = !bothHaveValues
		case bothHaveValues:
		case byRules:
			wraps = true
		case !row.hasName():
			wraps = isClose && (row.values() == 0 && last > 0 || len(above.cells) == 1 && above.hasName())
		default:
			name := row.cells[0].text()
			isPart := len(row.cells) == 1 || len(above.cells) == 1
			wraps = isClose && above.hasName() && (startsSmall(name) && !startsSmall(above.cells[0].text()) &&
				(isPart || isTight || last > 0 && row.allStartSmall()) ||
				isTight && isPart && row.Left > above.Left-1 && !strings.HasSuffix(above.cells[0].text(), ":") &&
					above.cells[0].words[0].Style == row.cells[0].words[0].Style)
		}
		if wraps {
			above.absorb(row)
		} else {
			joined = append(joined, row)
		}
	}
	return joined
}

func (r *textRow) allStartSmall() bool {
	return !slices.ContainsFunc(r.cells, func(c *cell) bool { return !startsSmall(c.text()) })
}

func startsSmall(text string) bool {
	return unicode.IsLower(firstRune(text)) || strings.HasPrefix(text, "(")
}
