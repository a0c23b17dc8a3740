package markdown

import (
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
)

// widestSpan keeps a few bytes of HTML from asking for a huge table.
const widestSpan = 50

// rowsOf returns the cells of a table's own rows.
func rowsOf(table *html.Node) (rows [][]*html.Node) {
	for n := range table.ChildNodes() {
		switch n.DataAtom {
		case atom.Thead, atom.Tbody, atom.Tfoot:
			rows = append(rows, rowsOf(n)...)
		case atom.Tr:
			var cells []*html.Node
			for cell := range n.ChildNodes() {
				if cell.DataAtom == atom.Td || cell.DataAtom == atom.Th {
					cells = append(cells, cell)
				}
			}
			if cells != nil {
				rows = append(rows, cells)
			}
		}
	}
	return rows
}

// isLayout reports whether a table only arranges its content, or holds what a Markdown cell can't.
func isLayout(table *html.Node) bool {
	rows, columns := rowsOf(table), 0
	for _, row := range rows {
		columns = max(columns, len(row))
	}
	if columns < 2 || element.Attr(table, "role") == "presentation" || element.Find(table, atom.Table, atom.Pre) != nil {
		return true
	}
	return element.Find(table, atom.Th) == nil && (len(rows) < 2 || element.Find(table, atom.H1, atom.H2, atom.Blockquote) != nil)
}

// renderTable writes a table with its first row as the header. A cell that spans others leaves them empty.
func renderTable(ctx converter.Context, w converter.Writer, table *html.Node) converter.RenderStatus {
	var grid [][]string
	var coveredUntil []int
	for y, cells := range rowsOf(table) {
		var row []string
		for _, cell := range cells {
			for len(row) < len(coveredUntil) && coveredUntil[len(row)] > y {
				row = append(row, "")
			}
			text := inlineText(ctx, cell)
			for range span(cell, "colspan") {
				if len(row) == len(coveredUntil) {
					coveredUntil = append(coveredUntil, 0)
				}
				coveredUntil[len(row)] = y + span(cell, "rowspan")
				row, text = append(row, text), ""
			}
		}
		if strings.Join(row, "") != "" {
			grid = append(grid, row)
		}
	}
	var out strings.Builder
	out.WriteString("\n\n")
	if caption := element.Find(table, atom.Caption); caption != nil {
		out.WriteString(inlineText(ctx, caption) + "\n\n")
	}
	for y, row := range grid {
		if y == 0 {
			row = append(row, make([]string, len(coveredUntil)-len(row))...)
		}
		out.WriteString("| " + strings.Join(row, " | ") + " |\n")
		if y == 0 {
			out.WriteString(strings.Repeat("| --- ", len(row)) + "|\n")
		}
	}
	return write(w, out.String()+"\n")
}

func span(cell *html.Node, attribute string) int {
	count, _ := strconv.Atoi(element.Attr(cell, attribute))
	return min(max(count, 1), widestSpan)
}

// inlineText renders a cell on one line.
func inlineText(ctx converter.Context, cell *html.Node) string {
	return strings.ReplaceAll(oneLine(ctx, cell), "|", `\|`)
}
