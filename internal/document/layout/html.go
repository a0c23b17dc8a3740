package layout

import (
	"cmp"
	"fmt"
	"html"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

type writer struct {
	strings.Builder
	body body
	// compounds has the words that the document hyphenates in the middle of a line.
	compounds map[string]bool
	lists     []openList
}

type openList struct {
	tag  string
	left float64
}

func compounds(pages []Page) map[string]bool {
	found := map[string]bool{}
	for _, page := range pages {
		for _, word := range page.Words {
			if key := compoundKey(word.Text); strings.Contains(key, "-") {
				found[key] = true
			}
		}
	}
	return found
}

func compoundKey(text string) string {
	return strings.ToLower(strings.TrimFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }))
}

func writeBlocks(blocks []block, compounds map[string]bool, body body) string {
	w := &writer{body: body, compounds: compounds}
	// Headings rank by their size.
	var sizes []float64
	for _, b := range blocks {
		if b.kind == heading {
			sizes = append(sizes, -math.Round(b.lines[0].size))
		}
	}
	sizes = slices.Compact(slices.Sorted(slices.Values(sizes)))
	for _, b := range blocks {
		if b.kind != item {
			w.closeLists(0)
		}
		switch {
		case b.links != nil:
			for _, link := range b.links {
				fmt.Fprintf(&w.Builder, `<p><a href="%s">%[1]s</a></p>`, html.EscapeString(link))
			}
		case b.picture != nil:
			fmt.Fprintf(&w.Builder, `<p><img src="cid:" alt="%s"></p>`, html.EscapeString(b.picture.Text))
		case b.lines[0].table() != nil:
			w.table(b.lines[0].table())
		case b.kind == code:
			w.code(b.lines)
		case b.kind == item:
			w.item(b)
		case b.kind == heading:
			level := min(slices.Index(sizes, -math.Round(b.lines[0].size))+1, 6)
			fmt.Fprintf(&w.Builder, "<h%d>%s</h%[1]d>\n", level, w.inline(b.lines, Style{Bold: true, Italic: true}))
		default:
			fmt.Fprintf(&w.Builder, "<p>%s</p>\n", w.inline(b.lines, Style{}))
		}
	}
	w.closeLists(0)
	return w.String()
}

func (w *writer) closeLists(depth int) {
	for ; len(w.lists) > depth; w.lists = w.lists[:len(w.lists)-1] {
		w.WriteString("</li></" + w.lists[len(w.lists)-1].tag + ">\n")
	}
}

// item nests by indentation. A marker that Markdown has no list for, such as (a), stays in the text.
func (w *writer) item(b block) {
	const deepest = 6
	first, tag, value := b.lines[0], "ul", ""
	marker := first.words[0].Text
	number, err := strconv.Atoi(strings.Trim(marker, "().")) // an error means another kind of marker
	if err == nil {
		tag, value = "ol", fmt.Sprintf(` value="%d"`, number)
	}
	if err == nil || bullet.MatchString(marker) && marker != "✓" {
		b.lines[0].words = first.words[1:]
	}
	depth := count(w.lists, func(list openList) bool { return list.left < first.Left-0.8*first.size })
	if b.opensColumn {
		depth = 0
	}
	depth = min(depth, deepest)
	w.closeLists(depth + 1)
	if len(w.lists) > depth && w.lists[depth].tag != tag {
		w.closeLists(depth)
	}
	if len(w.lists) > depth {
		w.lists[depth].left = first.Left
		w.WriteString("</li>")
	} else {
		w.lists = append(w.lists, openList{tag, first.Left})
		w.WriteString("<" + tag + ">")
	}
	w.WriteString("<li" + value + ">" + w.inline(b.lines, Style{}))
}

func (w *writer) code(lines []line) {
	const widest = 200
	left := slices.MinFunc(lines, func(a, b line) int { return cmp.Compare(a.Left, b.Left) }).Left
	w.WriteString("<pre>")
	for i, l := range lines {
		if i > 0 && l.baseline-lines[i-1].baseline > 1.9*l.size {
			w.WriteString("\n")
		}
		end := left
		for _, word := range l.words {
			spaces := min(max(math.Round((word.Left-end)/(0.58*word.Size)-0.2), 0), widest)
			w.WriteString(strings.Repeat(" ", int(spaces)) + html.EscapeString(word.Text))
			end = word.Right
		}
		w.WriteString("\n")
	}
	w.WriteString("</pre>\n")
}

func (w *writer) table(t *table) {
	// coveredUntil has, for each column, the first row that no cell from above covers.
	coveredUntil := make([]int, t.columns)
	cells := t.cells
	w.WriteString("<table>")
	for y := range t.rows {
		tag := map[bool]string{true: "th", false: "td"}[y == 0]
		w.WriteString("<tr>")
		for x := 0; x < t.columns; x++ {
			if len(cells) == 0 || cells[0].top > y || cells[0].left > x {
				if coveredUntil[x] <= y {
					w.WriteString("<" + tag + "></" + tag + ">")
				}
				continue
			}
			c := cells[0]
			fmt.Fprintf(&w.Builder, `<%s colspan="%d" rowspan="%d">%s</%[1]s>`, tag, c.right-c.left, c.bottom-c.top,
				w.inline(cellLines(c), Style{Bold: y == 0}))
			for i := c.left; i < c.right; i++ {
				coveredUntil[i] = c.bottom
			}
			cells, x = cells[1:], c.right-1
		}
		w.WriteString("</tr>\n")
	}
	w.WriteString("</table>\n")
}

func cellLines(c *cell) []line {
	if c.words[0].Turned {
		return []line{{words: slices.SortedFunc(slices.Values(c.words), func(a, b Word) int { return a.order - b.order })}}
	}
	return linesOf(c.words)
}
