package office

import (
	"fmt"
	"html"
	"slices"
)

type slideReader struct {
	*archive
	relations relations
}

// readSlides writes each slide that is shown under its title, with the speaker's notes after it.
func (a *archive) readSlides(presentation *node, name string) {
	own := a.relations(name)
	for i, id := range presentation.child("sldIdLst").children {
		path := own[id.attr("r:id")].target
		slide := a.part(path)
		if slide.attr("show") == "0" {
			continue
		}
		r := slideReader{a, a.relations(path)}
		shapes := shapesOf(slide.child("cSld", "spTree"))
		a.write("<h2>")
		if at := slices.IndexFunc(shapes, isTitle); at >= 0 {
			for _, p := range shapes[at].all("p") {
				r.runs(p)
				a.write(" ")
			}
			shapes = slices.Delete(shapes, at, at+1)
		} else {
			a.write(fmt.Sprint("Slide ", i+1))
		}
		a.write("</h2>\n")
		for _, shape := range shapes {
			r.shape(shape)
		}
		notes := r.relations.ofType("notesSlide")
		r.relations = a.relations(notes)
		for _, shape := range shapesOf(a.part(notes).child("cSld", "spTree")) {
			if placeholderOf(shape).attr("type") == "body" {
				a.marked([]string{"blockquote"}, func() { r.paragraphs(shape.child("txBody"), false) })
			}
		}
	}
}

// shapesOf keeps the file's order, which is also the one in which a screen reader speaks them.
func shapesOf(group *node) (shapes []*node) {
	for _, n := range group.children {
		switch n.name {
		case "sp", "graphicFrame":
			shapes = append(shapes, n)
		case "grpSp", "AlternateContent", "Choice":
			shapes = append(shapes, shapesOf(n)...)
		}
	}
	return shapes
}

func placeholderOf(shape *node) *node { return shape.child("nvSpPr", "nvPr", "ph") }

func isTitle(shape *node) bool {
	kind := placeholderOf(shape).attr("type")
	return (kind == "title" || kind == "ctrTitle") && len(shape.all("t")) > 0
}

func (r slideReader) shape(shape *node) {
	placeholder, data := placeholderOf(shape), shape.child("graphic", "graphicData")
	switch kind := placeholder.attr("type"); {
	case kind == "sldNum" || kind == "dt" || kind == "ftr" || kind == "hdr":
	case data.child("tbl") != nothing:
		r.table(data.child("tbl"))
	case data.child("chart") != nothing:
		r.chart(r.part(r.relations[data.child("chart").attr("r:id")].target))
	case data.child("relIds") != nothing: // SmartArt
		r.paragraphs(r.part(r.relations[data.child("relIds").attr("r:dm")].target), true)
	default:
		// A slide's body has bullets by its layout.
		r.paragraphs(shape.child("txBody"), placeholder != nothing && (kind == "" || kind == "body" || kind == "obj"))
	}
}

func (r slideReader) paragraphs(body *node, hasBullets bool) {
	list := &lister{archive: r.archive}
	var counts [9]int
	for _, p := range body.all("p") {
		if len(p.all("t")) == 0 {
			continue
		}
		own := p.child("pPr")
		level := own.number("lvl", 0, 8)
		clear(counts[level+1:])
		switch numbered := own.child("buAutoNum"); {
		case numbered != nothing:
			counts[level] = max(counts[level]+1, numbered.number("startAt", 1, 1e6))
			list.item(level, counts[level])
		case own.child("buChar") != nothing || hasBullets && own.child("buNone") == nothing:
			list.item(level, 0)
		default:
			list.closeTo(0)
			r.write("<p>")
		}
		r.runs(p)
	}
	list.closeTo(0)
}

func (r slideReader) runs(p *node) {
	for _, n := range p.children {
		switch own := n.child("rPr"); n.name {
		case "br":
			r.write("<br>")
		case "r", "fld":
			shift, isStruck := own.number("baseline", -1, 1), own.attr("strike") == "sngStrike" || own.attr("strike") == "dblStrike"
			tags := []string{
				tagIf(own.attr("b") == "1", "b"), tagIf(own.attr("i") == "1", "i"), tagIf(isStruck, "s"), tagIf(shift > 0, "sup"),
				tagIf(shift < 0, "sub"),
			}
			r.linked(r.relations.link(own.child("hlinkClick")),
				func() { r.marked(tags, func() { r.write(html.EscapeString(n.child("t").text)) }) })
		case "m":
			r.marked([]string{"math"}, func() { r.formula(n) })
		}
	}
}

func (r slideReader) table(table *node) {
	r.write("<table>")
	for y, row := range table.all("tr") {
		r.write("<tr>")
		for _, cell := range row.all("tc") {
			if cell.attr("hMerge") != "1" && cell.attr("vMerge") != "1" {
				r.write(fmt.Sprintf(`<%s colspan="%d" rowspan="%d">`, cellTag(y), cell.number("gridSpan", 1, 100),
					cell.number("rowSpan", 1, 1000)))
				r.paragraphs(cell.child("txBody"), false)
			}
		}
	}
	r.write("</table>\n")
}

// chart writes the values that a chart keeps of its data, a row for each series.
func (r slideReader) chart(chart *node) {
	const mostPoints = 1000
	cells := func(tag string, points *node) {
		next := 0
		for _, point := range points.all("pt") {
			for at := point.number("idx", 0, mostPoints); next < at; next++ {
				r.write("<", tag, ">")
			}
			r.write("<", tag, ">", html.EscapeString(point.child("v").text))
			next++
		}
	}
	r.paragraphs(chart.child("chart", "title"), false)
	r.write("<table>")
	for i, series := range chart.all("ser") {
		if i == 0 {
			r.write("<tr><th>")
			cells("th", series.child("cat"))
			cells("th", series.child("xVal"))
		}
		r.write("<tr><td>")
		for _, name := range series.child("tx").all("v") {
			r.write(html.EscapeString(name.text))
		}
		cells("td", series.child("val"))
		cells("td", series.child("yVal"))
	}
	r.write("</table>\n")
}
