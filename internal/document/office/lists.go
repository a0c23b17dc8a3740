package office

import (
	"fmt"
	"html"
)

// A lister makes nested lists of paragraphs that each say how deep they are.
type lister struct {
	*archive
	open []string
}

// item starts an item, which has no number if that is 0.
func (l *lister) item(level, number int) {
	tag, value := "ul", ""
	if number > 0 {
		tag, value = "ol", fmt.Sprintf(` value="%d"`, number)
	}
	level = min(level, len(l.open))
	l.closeTo(level + 1)
	if len(l.open) > level && l.open[level] != tag {
		l.closeTo(level)
	}
	if len(l.open) > level {
		l.write("</li>")
	} else {
		l.open = append(l.open, tag)
		l.write("<", tag, ">")
	}
	l.write("<li", value, ">")
}

func (l *lister) closeTo(depth int) {
	for ; len(l.open) > depth; l.open = l.open[:len(l.open)-1] {
		l.write("</li></", l.open[len(l.open)-1], ">\n")
	}
}

// marked calls write inside the tags that are not empty.
func (a *archive) marked(tags []string, write func()) {
	switch {
	case len(tags) == 0:
		write()
	case tags[0] == "":
		a.marked(tags[1:], write)
	default:
		a.write("<", tags[0], ">")
		a.marked(tags[1:], write)
		a.write("</", tags[0], ">")
	}
}

func (a *archive) linked(address string, write func()) {
	if address == "" {
		write()
		return
	}
	a.write(`<a href="`, html.EscapeString(address), `">`)
	write()
	a.write("</a>")
}

func tagIf(holds bool, tag string) string {
	if holds {
		return tag
	}
	return ""
}

func cellTag(row int) string { return map[bool]string{true: "th", false: "td"}[row == 0] }
