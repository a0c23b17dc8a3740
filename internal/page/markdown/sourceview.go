package markdown

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
)

// isSourceView knows a table with a row for each line of a file: its number, and then code.
func isSourceView(table *html.Node) bool {
	rows, numbered := rowsOf(table), 0
	for _, row := range rows {
		last := row[len(row)-1]
		if last.DataAtom == atom.Th {
			return false
		}
		isNumbered := false
		for _, cell := range row[:len(row)-1] {
			text, isShort := element.ShortText(cell, 8)
			if !isShort || strings.Trim(text, "0123456789") != "" {
				return false
			}
			isNumbered = isNumbered || text != "" || attributeIn(cell, "data-line-number", "data-line-num") != ""
		}
		if isNumbered && holdsCode(last) {
			numbered++
		}
	}
	return numbered > len(rows)/2 && (len(rows) > 1 || attributeIn(rows[0][0], "data-line-number") != "")
}

func holdsCode(cell *html.Node) bool {
	return looks(cell, lookCode) || slices.Contains(element.Words(element.Attr(cell, "class")), "code") ||
		element.Find(cell, atom.Pre) != nil || cell.FirstChild != nil && looks(cell.FirstChild, lookCode)
}

// attributeIn returns the first of the attributes that n or one of its children has. Styles draw such values as text.
func attributeIn(n *html.Node, names ...string) (value string) {
	for _, near := range append(element.ChildElements(n), n) {
		for _, name := range names {
			value = cmp.Or(value, element.Attr(near, name))
		}
	}
	return value
}

// tidySourceView makes the table a code block. A diff keeps the signs of its lines.
func tidySourceView(table *html.Node) {
	var lines []string
	for _, row := range rowsOf(table) {
		sign := ""
		for _, cell := range row {
			sign = cmp.Or(sign, attributeIn(cell, "data-type-marker", "data-code-marker"))
		}
		code := row[len(row)-1]
		// The cell's own white space only indents its markup.
		if inner := element.ChildElements(code); len(inner) == 1 && (inner[0].DataAtom == atom.Code || inner[0].DataAtom == atom.Pre) {
			code = inner[0]
		}
		var line codeWriter
		line.write(code)
		lines = append(lines, sign+strings.Trim(string(line.text), "\n"))
	}
	element.Empty(table)
	table.AppendChild(element.NewText(strings.Join(lines, "\n")))
	tidyCode(table)
}
