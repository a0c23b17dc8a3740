package layout

import (
	"regexp"
	"slices"
)

var caption = regexp.MustCompile(`^(?i:table|tab\.|figure|fig\.|exhibit|chart|sources?|notes?)\b ?([:.]|[A-Z]{0,3}[-.]?\d)`)

// replaceAlignedTables finds the runs of lines whose phrases stand in columns, and puts one line in place of each.
func replaceAlignedTables(lines []line, r rules, body body) (out []line) {
	phrases := make([][]line, len(lines))
	for i, l := range lines {
		if l.table() == nil && !caption.MatchString(l.text()) && (body.Mono || !l.isMono()) {
			phrases[i] = l.phrases()
		}
	}
	for done, start := 0, 0; ; {
		for start < len(lines) && !isRow(phrases[start]) {
			start++
		}
		if start == len(lines) {
			return append(out, lines[done:]...)
		}
		first, end := extent(lines, phrases, done, start)
		if t := alignedTable(lines[first:end], r); readsAsTable(t) {
			out, done = append(append(out, lines[done:first]...), newLine([]Word{t.asWord()})), end
		}
		start = end
	}
}

// isRow tells a row from an item of a list, and from a justified line with wide spaces.
func isRow(phrases []line) bool {
	if len(phrases) < 2 || len(phrases) == 2 && numbered.MatchString(phrases[0].text()) {
		return false
	}
	for i, phrase := range phrases[1:] {
		if phrase.Left-phrases[i].Right > 1.3*phrase.size || isNumber(phrase.text()) {
			return true
		}
	}
	return false
}

// extent returns the lines of the table whose first row is at start. It takes in headings above, and wrapped cells below.
func extent(lines []line, phrases [][]line, floor, start int) (first, end int) {
	// second is the end of the first column's gap, in the row that has the widest.
	area, second := lines[start].Box, phrases[start][1].Left
	isNear := func(above int, sizes float64) bool {
		return lines[above+1].Top-lines[above].Bottom < sizes*lines[above].size
	}
	end = start + 1
	for i := end; i < len(lines) && isNear(i-1, 2.6) && i-end < 6; i++ {
		if isRow(phrases[i]) {
			area, second, end = area.Union(lines[i].Box), phrases[i][1].Left, i+1
			continue
		}
		isRule := phrases[i] == nil && leader.MatchString(lines[i].text())
		if phrases[i] == nil && !isRule || lines[i].size > 1.2*lines[start].size {
			break
		}
		if lines[i].Left < area.Left+area.Width()/8 && lines[i].Right > max(second, area.Left+area.Width()*0.6) && !isRule {
			break
		}
	}
	for end < len(lines) && len(phrases[end]) > 0 && isNear(end-1, 0.5) &&
		(lines[end].Left >= second-2 || lines[end].Right < second && startsSmall(lines[end].text())) {
		end++
	}
	first = start
	for first > max(floor, start-3) && len(phrases[first-1]) > 0 && isNear(first-1, 1) &&
		lines[first-1].Left > area.Left+area.Width()/5 && lines[first-1].Width() < area.Width()*0.6 &&
		lines[first-1].size < 1.1*lines[start].size {
		first--
	}
	return first, end
}

// readsAsTable refuses the labels of a chart, and lines that only happen to have gaps.
func readsAsTable(t *table) bool {
	perRow := make([]int, t.rows)
	spanning := 0
	for _, c := range t.cells {
		perRow[c.top]++
		if c.right-c.left > 1 {
			spanning++
		}
	}
	full := count(perRow, func(cells int) bool { return cells >= max(2, (t.columns+1)/2) })
	return t.columns >= 2 && (full >= 3 || full == 2 && t.columns >= 3 && t.fullness() > 0.8) && t.fullness() > 0.45 &&
		spanning*3 < len(t.cells)
}

// A column is a stretch of x.
type column struct{ left, right float64 }

// columnsOf starts from the lines with most phrases, since those are least likely to have one that spans columns.
func columnsOf(rows [][]line) (columns []column) {
	for _, row := range slices.SortedStableFunc(slices.Values(rows), func(a, b []line) int { return len(b) - len(a) }) {
		for _, phrase := range row {
			switch from, to := overlapped(columns, phrase.Box); {
			case len(row) == 1 && len(columns) > 0:
			case to == from:
				columns = slices.Insert(columns, from, column{phrase.Left, phrase.Right})
			case to == from+1:
				columns[from] = column{min(columns[from].left, phrase.Left), max(columns[from].right, phrase.Right)}
			}
		}
	}
	// A heading that is flush left and numbers that are flush right make two columns that no row has both of.
	for i := len(columns) - 2; i >= 0; i-- {
		together := slices.ContainsFunc(rows, func(row []line) bool {
			var has [2]bool
			for _, phrase := range row {
				if from, to := overlapped(columns, phrase.Box); to == from+1 && (from == i || from == i+1) {
					has[from-i] = true
				}
			}
			return has[0] && has[1]
		})
		if !together {
			columns = slices.Replace(columns, i, i+2, column{columns[i].left, columns[i+1].right})
		}
	}
	return columns
}

// overlapped returns the columns that a box reaches into, or twice the place between two.
func overlapped(columns []column, b Box) (from, to int) {
	for from < len(columns) && columns[from].right <= b.Left {
		from++
	}
	to = from
	for to < len(columns) && columns[to].left < b.Right {
		to++
	}
	return from, to
}

// mostColumns keeps the search for columns quick on a page that is all scattered letters.
const mostColumns = 100

func alignedTable(lines []line, r rules) *table {
	var phrases [][]line
	for _, l := range lines {
		own := splitFigures(l.phrases(), r)
		if len(own) > mostColumns {
			return &table{}
		}
		if len(own) > 0 {
			phrases = append(phrases, own)
		}
	}
	columns := columnsOf(phrases)
	if len(columns) < 2 {
		return &table{}
	}
	rows := make([]textRow, len(phrases))
	for y, own := range phrases {
		rows[y] = textRow{Box: own[0].Union(own[len(own)-1].Box), size: own[0].size}
		for _, phrase := range own {
			rows[y].place(phrase, columns)
		}
	}
	rows = joinWrapped(joinHeader(rows, columns, r), r)
	var cells []*cell
	for y, row := range rows {
		for _, c := range row.cells {
			c.top, c.bottom = y, y+1
			cells = append(cells, c)
		}
	}
	return newTable(cells)
}

// splitFigures parts numbers that stand close together, and words that have a line between them.
func splitFigures(phrases []line, r rules) (split []line) {
	for _, phrase := range phrases {
		start := 0
		for i := 1; i < len(phrase.words); i++ {
			a, b := phrase.words[i-1], phrase.words[i]
			_, y := a.middle()
			if b.Left-a.Right > 0.45*a.Size && isNumber(a.Text) && isNumber(b.Text) || passes(r.upright, a.Right, b.Left, y) {
				split, start = append(split, newLine(phrase.words[start:i])), i
			}
		}
		split = append(split, newLine(phrase.words[start:]))
	}
	return split
}
