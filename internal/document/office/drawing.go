package office

import (
	"cmp"
	"fmt"
	"html"
	"strings"

	"github.com/yoink-browser/yoink/internal/document/symbolfont"
)

// A drawingReader reads the shapes, pictures, charts and tables that all three formats share.
type drawingReader struct {
	*archive
	relations relations
}

// picture marks the place of something that has no text, with its description. "cid:" is the scheme of a part inside a file.
func (a *archive) picture(description string) {
	a.write(`<img src="cid:" alt="`, html.EscapeString(description), `">`)
}

// described writes the picture that a docPr or a cNvPr stands for, unless its author calls it an ornament.
func (r drawingReader) described(properties *node) {
	if r.isShown(properties) && len(properties.all("decorative")) == 0 {
		r.linked(r.relations.link(properties.child("hlinkClick")), func() { r.picture(cmp.Or(properties.attr("descr"), properties.attr("title"))) })
	}
}

func (drawingReader) isShown(properties *node) bool { return !isTrue(properties.attr("hidden")) }

func isTrue(value string) bool { return value == "1" || value == "true" }

// graphic writes a table, a chart or a diagram, and reports whether data is one.
func (r drawingReader) graphic(data *node) bool {
	switch {
	case data.child("tbl") != nothing:
		r.table(data.child("tbl"))
	case data.child("chart") != nothing:
		return r.chart(r.part(r.relations[data.child("chart").attr("r:id")].target))
	case data.child("relIds") != nothing: // SmartArt
		r.paragraphs(r.part(r.relations[data.child("relIds").attr("r:dm")].target), true)
	default:
		return false
	}
	return true
}

// shapesOf keeps the file's order, which is also the one in which a screen reader speaks them.
func shapesOf(group *node) (shapes []*node) {
	for _, n := range group.children {
		switch n.name {
		case "sp", "graphicFrame", "pic":
			shapes = append(shapes, n)
		case "grpSp", "AlternateContent", "Choice", "twoCellAnchor", "oneCellAnchor", "absoluteAnchor":
			shapes = append(shapes, shapesOf(n)...)
		}
	}
	return shapes
}

func placeholderOf(shape *node) *node { return shape.child("nvSpPr", "nvPr", "ph") }

func (r drawingReader) shape(shape *node) {
	placeholder, properties := placeholderOf(shape), append(shape.all("cNvPr"), nothing)[0]
	switch kind := placeholder.attr("type"); {
	case kind == "sldNum" || kind == "dt" || kind == "ftr" || kind == "hdr" || !r.isShown(properties):
	case shape.name == "sp":
		// A slide's body has bullets by its layout.
		hasBullets := placeholder != nothing && (kind == "" || kind == "body" || kind == "obj")
		r.linked(r.relations.link(properties.child("hlinkClick")), func() { r.paragraphs(shape.child("txBody"), hasBullets) })
	case !r.graphic(shape.child("graphic", "graphicData")):
		r.marked([]string{"p"}, func() { r.described(properties) })
	}
}

// inFont returns text as HTML. font is the one for letters, and signs the one for the codes that only a font gives a meaning.
func inFont(text, font, signs string) string {
	return html.EscapeString(strings.Map(func(r rune) rune {
		if symbolfont.IsPrivate(r) {
			return symbolfont.Decode(cmp.Or(signs, font), r)
		}
		return symbolfont.Decode(font, r)
	}, text))
}

func (r drawingReader) paragraphs(body *node, hasBullets bool) {
	list := &lister{archive: r.archive}
	var counts [9]int
	for _, p := range body.all("p") {
		if len(p.all("t")) == 0 {
			continue
		}
		own := p.child("pPr")
		level := own.number("lvl", 0, 8)
		clear(counts[level+1:])
		numbered := own.child("buAutoNum")
		if numbered == nothing {
			counts[level] = 0
		}
		switch {
		case numbered != nothing:
			counts[level] = max(counts[level]+1, numbered.number("startAt", 1, 1e6))
			list.item(level, counts[level])
		case own.child("buChar") != nothing || hasBullets && own.child("buNone") == nothing:
			list.item(level, 0)
		default:
			list.closeTo(0)
			r.marked([]string{"p"}, func() { r.runs(p) })
			continue
		}
		r.runs(p)
	}
	list.closeTo(0)
}

func (r drawingReader) runs(p *node) {
	for _, n := range p.children {
		switch own := n.child("rPr"); n.name {
		case "br":
			r.write("<br>")
		case "r", "fld":
			shift, isStruck := own.number("baseline", -1, 1), own.attr("strike") == "sngStrike" || own.attr("strike") == "dblStrike"
			tags := []string{
				tagIf(shift > 0, "sup"), tagIf(shift < 0, "sub"), tagIf(isTrue(own.attr("b")), "b"), tagIf(isTrue(own.attr("i")), "i"),
				tagIf(isStruck, "s"),
			}
			text := inFont(n.child("t").text, own.child("latin").attr("typeface"), own.child("sym").attr("typeface"))
			r.linked(r.relations.link(own.child("hlinkClick")), func() { r.marked(tags, func() { r.write(text) }) })
		case "m":
			r.marked([]string{"math"}, func() { r.formula(n) })
		}
	}
}

func (r drawingReader) table(table *node) {
	r.write("<table>")
	for y, row := range table.all("tr") {
		r.write("<tr>")
		for _, cell := range row.all("tc") {
			if !isTrue(cell.attr("hMerge")) && !isTrue(cell.attr("vMerge")) {
				r.write(fmt.Sprintf(`<%s colspan="%d" rowspan="%d">`, cellTag(y), cell.number("gridSpan", 1, 100),
					cell.number("rowSpan", 1, 1000)))
				r.paragraphs(cell.child("txBody"), false)
			}
		}
	}
	r.write("</table>\n")
}
