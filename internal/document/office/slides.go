package office

import (
	"fmt"
	"slices"
)

// readSlides writes each slide that is shown under its title, with the speaker's notes after it.
func (a *archive) readSlides(presentation *node, name string) {
	own := a.relations(name)
	for i, id := range presentation.child("sldIdLst").children {
		path := own[id.attr("r:id")].target
		slide := a.part(path)
		if slide == nothing {
			a.fail(fmt.Errorf("the Office file is damaged: it lacks slide %d", i+1))
		}
		if show := slide.attr("show"); show != "" && !isTrue(show) {
			continue
		}
		r := drawingReader{a, a.relations(path)}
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
			if kind := placeholderOf(shape).attr("type"); kind == "body" || kind == "" {
				a.marked([]string{"blockquote"}, func() { r.paragraphs(shape.child("txBody"), false) })
			}
		}
	}
}

func isTitle(shape *node) bool {
	kind := placeholderOf(shape).attr("type")
	return (kind == "title" || kind == "ctrTitle") && len(shape.all("t")) > 0
}
