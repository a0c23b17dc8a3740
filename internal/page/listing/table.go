package listing

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
	"github.com/yoink-browser/yoink/internal/page/markdown"
)

// widestTable bounds what spans can make of a few cells.
const widestTable = 1000

func roleOf(n *html.Node) string { return element.Attr(n, "role") }

func isRow(n *html.Node) bool { return n.DataAtom == atom.Tr || roleOf(n) == "row" }

func isHeaderRow(n *html.Node) bool {
	cells := element.ChildElements(n)
	isData := func(cell *html.Node) bool {
		return cell.DataAtom != atom.Th && roleOf(cell) != "columnheader" && cell.FirstChild != nil
	}
	return isRow(n) && len(cells) > 0 && (n.Parent.DataAtom == atom.Thead || !slices.ContainsFunc(cells, isData))
}

func tableOf(row *html.Node) *html.Node {
	for above := range row.Ancestors() {
		if above.DataAtom == atom.Table || strings.HasSuffix(roleOf(above), "grid") || roleOf(above) == "table" {
			return above
		}
	}
	return nil
}

// rowsOf leaves out those of inner tables.
func rowsOf(n *html.Node) (rows []*html.Node) {
	for _, child := range element.ChildElements(n) {
		if isRow(child) {
			rows = append(rows, child)
		} else if child.DataAtom != atom.Table {
			rows = append(rows, rowsOf(child)...)
		}
	}
	return rows
}

func hasHeader(row *html.Node) bool {
	table := tableOf(row)
	return table != nil && isRow(row) && isHeaderRow(rowsOf(table)[0])
}

// gridOf puts each cell at every place that it spans.
func gridOf(tree markdown.Tree, rows []*html.Node) map[*html.Node][]*html.Node {
	grid := map[*html.Node][]*html.Node{}
	var spanning []*html.Node
	var left []int
	for i, row := range rows {
		if i > 0 && row.Parent != rows[i-1].Parent {
			clear(left)
		}
		cells := slices.DeleteFunc(element.ChildElements(row), tree.Hides)
		for x := 0; (len(cells) > 0 || x < len(left)) && x < widestTable; {
			if x < len(left) && (left[x] > 0 || len(cells) == 0) {
				if left[x] <= 0 {
					spanning[x] = nil
				}
				x++
				continue
			}
			for range spanOf(cells[0], "colspan", 1) {
				if x == len(left) {
					spanning, left = append(spanning, nil), append(left, 0)
				}
				spanning[x], left[x] = cells[0], spanOf(cells[0], "rowspan", len(rows))
				x++
			}
			cells = cells[1:]
		}
		grid[row] = slices.Clone(spanning)
		for x := range left {
			left[x]--
		}
	}
	return grid
}

func spanOf(cell *html.Node, attribute string, ifZero int) int {
	span, err := strconv.Atoi(strings.TrimSpace(element.Attr(cell, attribute)))
	switch {
	case err != nil || span < 0:
		return 1
	case span == 0:
		return ifZero
	case attribute == "colspan":
		return min(span, widestTable)
	}
	return span
}

// tableParts reads the rows of tables that have a header. A row's first link and picture come after its cells.
func tableParts(tree markdown.Tree, items []*html.Node) (all [][]part, isTable bool) {
	if len(items) == 0 || slices.ContainsFunc(items, func(n *html.Node) bool { return !isRow(n) || tableOf(n) == nil }) || !hasHeader(items[0]) {
		return nil, false
	}
	var table *html.Node
	var grid map[*html.Node][]*html.Node
	var headers []string
	for _, row := range items {
		if tableOf(row) != table {
			table = tableOf(row)
			rows := rowsOf(table)
			grid = gridOf(tree, rows)
			headers = headersOf(tree, rows, grid)
		}
		if !isHeaderRow(row) {
			all = append(all, cellsOf(tree, row, grid[row], headers))
		}
	}
	return all, true
}

func cellsOf(tree markdown.Tree, row *html.Node, cells []*html.Node, headers []string) (parts []part) {
	for x, cell := range cells {
		if cell == nil {
			continue
		}
		p := part{node: cell, value: textOf(tree, cell), isCell: true, path: "cell " + strconv.Itoa(x)}
		if x < len(headers) && headers[x] != "" {
			p.header, p.path = headers[x], headers[x]
		}
		if p.kind = kindOf(p.value, place{}); p.header != "" || p.value != "" {
			parts = append(parts, p)
		}
	}
	inner := partsOf(tree, row)
	for _, k := range []kind{link, picture} {
		if i := slices.IndexFunc(inner, func(p part) bool { return p.kind == k }); i >= 0 {
			parts = append(parts, part{node: inner[i].node, kind: k, value: inner[i].value, isCell: true, path: "\x00" + kindNames[k]})
		}
	}
	return parts
}

// headersOf joins the headers that stand over each column.
func headersOf(tree markdown.Tree, rows []*html.Node, grid map[*html.Node][]*html.Node) (headers []string) {
	for y := 0; y < len(rows) && isHeaderRow(rows[y]); y++ {
		for x, cell := range grid[rows[y]] {
			if x == len(headers) {
				headers = append(headers, "")
			}
			isRepeat := y > 0 && x < len(grid[rows[y-1]]) && grid[rows[y-1]][x] == cell
			if cell != nil && !isRepeat {
				headers[x] = strings.TrimSpace(headers[x] + " " + textOf(tree, cell))
			}
		}
	}
	return headers
}
