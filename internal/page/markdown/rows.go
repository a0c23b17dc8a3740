package markdown

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
)

// rowsOf returns the cells of a table's own rows, with its foot last.
func rowsOf(table *html.Node) (rows [][]*html.Node) {
	var foot [][]*html.Node
	for n := range table.ChildNodes() {
		switch n.DataAtom {
		case atom.Thead, atom.Tbody:
			rows = append(rows, rowsOf(n)...)
		case atom.Tfoot:
			foot = append(foot, rowsOf(n)...)
		case atom.Tr:
			cells := slices.DeleteFunc(element.Children(n),
				func(cell *html.Node) bool { return cell.DataAtom != atom.Td && cell.DataAtom != atom.Th })
			if len(cells) > 0 {
				rows = append(rows, cells)
			}
		}
	}
	return append(rows, foot...)
}

// isLayout reports whether a table only arranges its content.
func isLayout(table *html.Node) bool {
	rows, columns, hasHeaders := rowsOf(table), 0, false
	for _, row := range rows {
		columns = max(columns, len(row))
		hasHeaders = hasHeaders || slices.ContainsFunc(row, func(cell *html.Node) bool { return cell.DataAtom == atom.Th })
	}
	role := element.Attr(table, "role")
	switch {
	case columns < 2 || role == "presentation" || role == "none" || hasStrays(table):
		return true
	case hasHeaders:
		return element.Find(table, atom.H1) != nil
	}
	return len(rows) < 2 || element.Find(table, atom.H1, atom.H2, atom.Blockquote, atom.Table) != nil
}

// hasStrays reports whether a script has put text into a table outside of its cells, where a grid would lose it.
func hasStrays(parent *html.Node) bool {
	for n := range parent.ChildNodes() {
		switch n.DataAtom {
		case atom.Td, atom.Th, atom.Caption:
		case atom.Thead, atom.Tbody, atom.Tfoot, atom.Tr:
			if hasStrays(n) {
				return true
			}
		default:
			if text, isShort := element.ShortText(n, 0); element.HasWords(n) || text != "" || !isShort {
				return true
			}
		}
	}
	return false
}

var cellRoles = map[string]atom.Atom{"cell": atom.Td, "gridcell": atom.Td, "columnheader": atom.Th, "rowheader": atom.Th}

// nameTableParts makes a <table> of an element that is one by its role or its styles, and holds nothing but rows of cells.
func nameTableParts(n *html.Node) {
	role := element.Attr(n, "role")
	if n.DataAtom == atom.Table || role != "table" && role != "grid" && role != "treegrid" && !looks(n, lookTable) {
		return
	}
	rows, onlyRows := partsOf(n, func(n *html.Node) bool {
		return n.DataAtom == atom.Tr || element.Attr(n, "role") == "row" || looks(n, lookRow)
	})
	cells := make([][]*html.Node, len(rows))
	for i, row := range rows {
		var onlyCells bool
		cells[i], onlyCells = partsOf(row, func(n *html.Node) bool {
			return n.DataAtom == atom.Td || n.DataAtom == atom.Th || cellRoles[element.Attr(n, "role")] != 0 || looks(n, lookCell)
		})
		if !onlyCells {
			cells[i] = element.ChildElements(row)
		}
		if !onlyCells && slices.ContainsFunc(element.Children(row), element.HasWords) {
			return
		}
	}
	if len(rows) == 0 {
		return
	}
	table := element.New(atom.Table)
	for i, row := range rows {
		tr := element.New(atom.Tr)
		for _, cell := range cells[i] {
			holder := element.New(atom.Td)
			if cell.DataAtom == atom.Th || cellRoles[element.Attr(cell, "role")] == atom.Th {
				element.Rename(holder, atom.Th)
			}
			for _, name := range []string{"colspan", "rowspan", "aria-colspan", "aria-rowspan"} {
				element.Set(holder, name, element.Attr(cell, name))
			}
			element.Remove(cell)
			holder.AppendChild(cell)
			tr.AppendChild(holder)
		}
		element.Remove(row)
		table.AppendChild(tr)
	}
	// What else it holds, such as a caption, stays above the table.
	if onlyRows {
		element.Empty(n)
	}
	element.Rename(n, atom.Div)
	n.AppendChild(table)
}

// partsOf returns the outermost elements below n that match, and whether all of n's words are in them.
func partsOf(n *html.Node, matches func(*html.Node) bool) (parts []*html.Node, whole bool) {
	whole = true
	for child := range n.ChildNodes() {
		if matches(child) {
			parts = append(parts, child)
			continue
		}
		inner, innerWhole := partsOf(child, matches)
		parts, whole = append(parts, inner...), whole && innerWhole && !element.HasWords(child) && child.DataAtom != atom.Img
	}
	return parts, whole
}
