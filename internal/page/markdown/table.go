package markdown

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
)

// table writes pipes, with a spanning cell in each place that it covers. What pipes can't show is written in HTML.
func (w *writer) table(table *html.Node) {
	for _, caption := range element.ChildElements(table) {
		if caption.DataAtom == atom.Caption {
			w.children(caption)
			w.endParagraph()
		}
	}
	rows := rowsOf(table)
	if w.asHTML {
		w.add(rawToken, w.htmlTable(rows, ""))
		return
	}
	w.tight = false
	var grid [][]string
	fits := !needsHTML(table)
	if fits {
		grid, fits = w.grid(rows)
	}
	if !fits {
		w.block(w.htmlTable(rows, "\n"))
	} else if len(grid) > 0 {
		w.block(pipes(grid, !hasOnlyRowHeaders(rows)))
	}
}

func needsHTML(table *html.Node) bool {
	for n := range table.Descendants() {
		if n.DataAtom == atom.Table && !isLayout(n) || n.DataAtom == atom.Pre && strings.Contains(element.Text(n), "\n") {
			return true
		}
	}
	return false
}

// hasOnlyRowHeaders knows a table of names and values, whose first row is no heading for the others.
func hasOnlyRowHeaders(rows [][]*html.Node) bool {
	isName := func(cell *html.Node) bool {
		return cell.DataAtom == atom.Th || strings.HasSuffix(strings.TrimSpace(element.Text(cell)), ":")
	}
	if len(rows) < 2 {
		return false
	}
	first := rows[0]
	return len(first) > 1 && isName(first[0]) && !isName(first[1]) && isName(rows[1][0]) &&
		first[0].Parent.Parent.DataAtom != atom.Thead && strings.TrimSpace(element.Text(first[0])) != ""
}

// grid returns the text for each place. It gives up if spans would make that far larger than the table's HTML.
func (w *writer) grid(rows [][]*html.Node) (grid [][]string, fits bool) {
	grid = make([][]string, len(rows))
	// taken has a mark for each place, since a cell may be empty. width is how many columns have a cell that starts in them.
	taken, width := make([][]bool, len(rows)), 0
	room, groupEnd, hasNoHeadings := 1<<18, 0, hasOnlyRowHeaders(rows)
	for y, cells := range rows {
		for groupEnd <= y || groupEnd < len(rows) && rows[groupEnd][0].Parent.Parent == cells[0].Parent.Parent {
			groupEnd++
		}
		x := 0
		for _, cell := range cells {
			for x < len(taken[y]) && taken[y][x] {
				x++
			}
			line := w.line()
			line.cell(cell)
			text := strings.ReplaceAll(inlineMarkdown(append([]token{{kind: rawToken}}, line.take()...), "<br>"), "|", `\|`)
			across, down := spanOf(cell)
			if down == 0 || down > groupEnd-y {
				down = groupEnd - y
			}
			room += (16 - across*down) * (len(text) + 3)
			for row := y; row < y+down && room >= 0; row++ {
				missing := max(0, x+across-len(grid[row]))
				grid[row], taken[row] = append(grid[row], make([]string, missing)...), append(taken[row], make([]bool, missing)...)
				room -= missing
				for column := x; column < x+across; column++ {
					grid[row][column], taken[row][column] = text, true
				}
			}
			if room < 0 {
				return nil, false
			}
			// Once is enough for a heading that has its row to itself, and for the one value of a name.
			if (len(cells) == 1 && x == 0 || len(cells) == 2 && x == 1 && hasNoHeadings) && down == 1 && len(grid[y]) == x+across {
				clear(grid[y][x+1:])
			}
			width, x = max(width, x+1), x+across
		}
	}
	for y := range grid {
		grid[y] = grid[y][:min(len(grid[y]), width)]
	}
	return slices.DeleteFunc(grid, func(row []string) bool { return strings.Join(row, "") == "" }), true
}

func (w *writer) cell(cell *html.Node) {
	if looks(cell, lookStruck) || looks(cell.Parent, lookStruck) {
		w.marked(mark{tag: "del"}, func() { w.children(cell) })
	} else {
		w.children(cell)
	}
}

// spanOf keeps to HTML's limits. A cell that runs to the end of its group of rows has 0 for down.
func spanOf(cell *html.Node) (across, down int) {
	across = numberIn(cell, "colspan", numberIn(cell, "aria-colspan", 1))
	down = numberIn(cell, "rowspan", numberIn(cell, "aria-rowspan", 1))
	return min(max(across, 1), 1000), min(down, 65534)
}

func pipes(grid [][]string, hasHeader bool) string {
	if !hasHeader {
		grid = slices.Insert(grid, 0, nil)
	}
	width := len(slices.MaxFunc(grid, func(a, b []string) int { return len(a) - len(b) }))
	grid[0] = append(grid[0], make([]string, width-len(grid[0]))...)
	var lines []string
	for _, row := range slices.Insert(grid, 1, slices.Repeat([]string{"---"}, width)) {
		lines = append(lines, "| "+strings.Join(row, " | ")+" |")
	}
	return strings.Join(lines, "\n")
}

func (w *writer) htmlTable(rows [][]*html.Node, newline string) string {
	var out strings.Builder
	out.WriteString("<table>" + newline)
	for _, cells := range rows {
		out.WriteString("<tr>")
		for _, cell := range cells {
			out.WriteString("<" + cell.Data)
			across, down := spanOf(cell)
			if across != 1 {
				fmt.Fprintf(&out, ` colspan="%d"`, across)
			}
			if down != 1 {
				fmt.Fprintf(&out, ` rowspan="%d"`, down)
			}
			line := w.line()
			line.asHTML = true
			line.cell(cell)
			out.WriteString(">" + inlineHTML(line.take()) + "</" + cell.Data + ">")
		}
		out.WriteString("</tr>" + newline)
	}
	return out.String() + "</table>"
}

func inlineHTML(tokens []token) string {
	var out strings.Builder
	for _, t := range tokens {
		switch {
		case t.kind == textToken:
			out.WriteString(html.EscapeString(t.text))
		case t.kind == codeToken:
			out.WriteString("<code>" + html.EscapeString(t.text) + "</code>")
		case t.kind == rawToken:
			out.WriteString(t.text)
		case t.kind == spaceToken:
			out.WriteString(" ")
		case t.kind == breakToken:
			out.WriteString("<br>")
		case t.kind == closeToken:
			out.WriteString("</" + t.mark.tag + ">")
		case t.mark.tag == "a":
			out.WriteString(`<a href="` + html.EscapeString(t.mark.href) + `">`)
		default:
			out.WriteString("<" + t.mark.tag + ">")
		}
	}
	return out.String()
}
