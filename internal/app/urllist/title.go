package urllist

import (
	"slices"
	"strings"
)

// mostTitleRows bounds the search for a header.
const mostTitleRows = 20

// withoutTitle drops the rows above the header, such as a report's name and date.
func (t table) withoutTitle() table {
	top := t[:min(len(t), mostTitleRows+1)]
	// From below, since a title such as "Product links" can look like a header.
	for i := len(top) - 1; i >= 0; i-- {
		if t.hasHeaderAt(i) {
			return t[i:]
		}
	}
	// The header is missing or has words that we don't know. A title still has fewer cells than what follows it.
	start := 0
	for i, r := range top {
		if r.filled() > top[start].filled() {
			start = i
		}
		if r.hasTarget() {
			break
		}
	}
	return t[start:]
}

// hasHeaderAt reports whether row i names a column that has targets below it and none above.
func (t table) hasHeaderAt(i int) bool {
	if !t[i].isHeader() {
		return false
	}
	for column, cell := range t[i].cells {
		hasTarget := func(r row) bool { return kindOf(r.cell(column)) != other }
		if namesTargets(cell) && !slices.ContainsFunc(t[:i], hasTarget) && slices.ContainsFunc(t[i+1:], hasTarget) {
			return true
		}
	}
	return false
}

func (r row) filled() (cells int) {
	for _, cell := range r.cells {
		if cell != "" {
			cells++
		}
	}
	return cells
}

// withoutHeading drops the heading of a single column, and any title above it.
// A single word may be a folder, so it counts as a title only right above a heading such as "url".
func withoutHeading(lines []string) []string {
	for i := 0; i+1 < len(lines) && i <= mostTitleRows && kindOf(lines[i]) == other; i++ {
		if namesTargets(lines[i]) && kindOf(lines[i+1]) >= bareHost {
			return lines[i+1:]
		}
		if !strings.Contains(lines[i], " ") && !urlHeading.MatchString(lines[i+1]) {
			break
		}
	}
	return lines
}
