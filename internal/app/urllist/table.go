package urllist

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
)

type row struct {
	line  int
	cells []string
	// spaced is set if white space follows a delimiter or is inside a cell, and quoted if a cell is in quotes.
	spaced, quoted bool
	delimiter      rune
}

type table []row

// asTable returns text's rows if some row plainly has columns, else nil.
func asTable(text string) table {
	var best table
	bestCount := 0
	for _, delimiter := range "\t;," {
		if !strings.ContainsRune(text, delimiter) {
			continue
		}
		rows, count := split(text, delimiter), 0
		for _, r := range rows {
			if len(r.cells) > 1 {
				count++
			}
		}
		if count <= bestCount {
			continue
		}
		if rows = rows.withoutTitle(); rows[0].isHeader() && len(rows[0].cells) > 1 || slices.ContainsFunc(rows, row.hasColumns) {
			best, bestCount = rows, count
		}
	}
	return best
}

func split(text string, delimiter rune) (rows table) {
	lines := strings.Split(text, "\n")
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = delimiter, -1, true, delimiter != '\t'
	for {
		cells, err := reader.Read()
		if err != nil { // With lazy quotes, the end is the only error.
			return rows
		}
		line, _ := reader.FieldPos(0)
		source := trailingComment.ReplaceAllString(strings.TrimSpace(lines[line-1]), "")
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		if strings.Join(cells, "") != "" {
			_, afterFirst, _ := strings.Cut(source, string(delimiter))
			rows = append(rows, row{
				line: line, cells: cells, delimiter: delimiter, spaced: strings.Contains(afterFirst, " "),
				quoted: strings.HasPrefix(source, `"`) || strings.Contains(source, string(delimiter)+`"`),
			})
		}
	}
}

// hasColumns reports whether the row cannot be one target that has the delimiter in it.
func (r row) hasColumns() bool {
	if len(r.cells) < 2 {
		return false
	}
	first, rest := r.cells[0], strings.Join(r.cells[1:], "")
	if r.delimiter == '\t' {
		return first != "" && rest != "" && rest[0] != '#'
	}
	if kindOf(first) >= bareHost {
		endsAtHost := !strings.ContainsAny(urlShape.ReplaceAllString(first, ""), "/?#")
		return r.quoted || r.spaced || endsAtHost || rest == ""
	}
	return r.quoted || slices.ContainsFunc(r.cells, func(cell string) bool { return kindOf(cell) >= bareHost })
}

func (r row) isHeader() bool {
	return !r.hasTarget() && slices.ContainsFunc(r.cells, namesTargets)
}

func (r row) hasTarget() bool {
	return slices.ContainsFunc(r.cells, func(cell string) bool { return kindOf(cell) != other })
}

func (r row) cell(column int) string {
	if column < len(r.cells) {
		return r.cells[column]
	}
	return ""
}

func (t table) targets() ([]string, error) {
	column, err := t.column()
	if err != nil {
		return nil, err
	}
	first := t[0]
	hasHeader := kindOf(first.cell(column)) == other
	if hasHeader {
		t = t[1:]
	}
	var targets []string
	for _, r := range t {
		// A comma in a URL that is not in quotes shifts the columns, and would cut the URL short.
		if r.delimiter != '\t' && (len(r.cells) > len(first.cells) || !hasHeader && len(r.cells) < len(first.cells)) {
			return nil, fmt.Errorf("line %d has %d columns and line %d has %d; put quotes around a cell that has %q in it",
				r.line, len(r.cells), first.line, len(first.cells), r.delimiter)
		}
		target := r.cell(column)
		if strings.Contains(target, "\n") {
			return nil, fmt.Errorf("line %d has a quote that is not closed, or a cell of several lines", r.line)
		}
		if target != "" {
			targets = append(targets, target)
		}
	}
	return targets, nil
}

// column picks the one column with the surest targets. The header breaks a tie, and can name a column of bare hosts.
func (t table) column() (int, error) {
	var kinds []kind
	for _, r := range t {
		for i, cell := range r.cells {
			if i == len(kinds) {
				kinds = append(kinds, other)
			}
			kinds[i] = max(kinds[i], kindOf(cell))
		}
	}
	surest, header := slices.Max(kinds), t[0]
	for _, fits := range []func(int) bool{
		func(i int) bool { return urlHeading.MatchString(header.cell(i)) && kinds[i] != other },
		func(i int) bool { return kinds[i] == surest && surest != other },
		func(i int) bool { return kinds[i] == surest && namesTargets(header.cell(i)) },
	} {
		var columns []int
		for i := range kinds {
			if fits(i) {
				columns = append(columns, i)
			}
		}
		if len(columns) == 1 {
			return columns[0], nil
		}
	}
	return 0, fmt.Errorf("line %d: cannot tell which column has the URLs; add a header row that names it url", header.line)
}
