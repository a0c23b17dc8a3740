package office

import (
	"fmt"
	"html"
)

// A lister makes nested lists of paragraphs that each say how deep they are.
type lister struct {
	*archive
	open []string
	// isInCode is set while the next line of code would join the last.
	isInCode bool
}

// startBlock starts a paragraph that is no item.
func (l *lister) startBlock(tag string) {
	if tag == "pre" && l.isInCode {
		l.write("\n")
		return
	}
	l.closeTo(0)
	l.write("<", tag, ">")
}

func (l *lister) endBlock(tag string) {
	l.isInCode = tag == "pre"
	l.write(tagIf(!l.isInCode, "</"+tag+">\n"))
}

func (l *lister) endCode() {
	l.write(tagIf(l.isInCode, "</pre>\n"))
	l.isInCode = false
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
	l.endCode()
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
