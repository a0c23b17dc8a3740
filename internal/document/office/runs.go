package office

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
)

var hyperlinkField = regexp.MustCompile(`^\s*HYPERLINK\s+"([^"]+)"(?:\s+\\l\s+"([^"]+)")?`)

func fieldAddress(instruction string) string {
	if found := hyperlinkField.FindStringSubmatch(instruction); found != nil {
		return found[1] + tagIf(found[2] != "", "#") + found[2]
	}
	return ""
}

// runProperty looks in a run's own properties, and then in its style and those that it is based on.
func (w *wordReader) runProperty(r *node, name string) *node {
	return w.inherited(r.child("rPr"), "rStyle", name)
}

// leastShift is how far a run must be raised, in half points, to be an exponent that does not say so.
const leastShift = 5

func (w *wordReader) run(r *node) {
	is := func(name string) bool { return w.runProperty(r, name).isOn() }
	if is("vanish") {
		return
	}
	shift, rise := w.runProperty(r, "vertAlign").attr("val"), w.runProperty(r, "position").number("val", -leastShift, leastShift)
	tags := []string{
		cmp.Or(tagIf(shift == "superscript" || rise == leastShift, "sup"), tagIf(shift == "subscript" || rise == -leastShift, "sub")),
		tagIf(is("b"), "b"), tagIf(is("i"), "i"), tagIf(is("strike") || is("dstrike"), "s"),
	}
	text := func(text, font string) {
		w.linked(w.fieldLink, func() { w.marked(tags, func() { w.write(inFont(text, font, "")) }) })
	}
	var read func(*node)
	read = func(parent *node) {
		for _, n := range parent.children {
			switch n.name {
			case "t":
				text(n.text, w.runProperty(r, "rFonts").attr("ascii"))
			case "sym", "symEx":
				code, _ := strconv.ParseInt(n.attr("char"), 16, 32) // a bad one is no character
				text(string(rune(code)), n.attr("font"))
			case "AlternateContent":
				read(n.child("Choice"))
			default:
				w.runPart(n)
			}
		}
	}
	read(r)
}

// runPart writes what a run may hold besides text.
func (w *wordReader) runPart(n *node) {
	switch n.name {
	case "tab", "ptab":
		w.write("\t")
	case "br", "cr":
		w.write("<br>")
	case "noBreakHyphen":
		w.write("-")
	case "instrText":
		w.field += n.text[:min(len(n.text), max(0, 4096-len(w.field)))]
	case "fldChar":
		w.field, w.fieldLink = "", tagIf(n.attr("fldCharType") == "separate", fieldAddress(w.field))
		w.write(inFont(formValue(n.child("ffData")), "", ""))
	case "footnoteReference", "endnoteReference":
		key := n.name[:len(n.name)-len("Reference")] + n.attr("id")
		w.notes[key] = cmp.Or(w.notes[key], len(w.notes)+1)
		w.write(fmt.Sprintf("[%d]", w.notes[key]))
	case "ruby":
		w.runs(n.child("rubyBase"))
		w.marked([]string{"rt"}, func() { w.runs(n.child("rt")) })
	case "drawing", "pict", "object":
		w.drawing(n)
	}
}

// formValue returns what a tick box or a list of choices shows. The text of other fields follows in runs.
func formValue(field *node) string {
	if box := field.child("checkBox"); box != nothing {
		return cmp.Or(tagIf(cmp.Or(box.optional("checked"), box.child("default")).isOn(), "☒"), "☐")
	}
	list := field.child("ddList")
	choices := append(list.all("listEntry"), nothing)
	return choices[cmp.Or(list.optional("result"), list.child("default")).number("val", 0, len(choices)-1)].attr("val")
}

// drawing marks a picture in its place. Shapes with neither words nor a description are left out.
func (w *wordReader) drawing(drawing *node) {
	r, properties := drawingReader{w.archive, w.relations}, append(drawing.all("docPr"), nothing)[0]
	boxes := drawing.all("txbxContent")
	for _, box := range boxes {
		w.floating = append(w.floating, func() { w.blocks(box) })
	}
	data := append(drawing.all("graphicData"), nothing)[0]
	switch {
	case data.child("chart") != nothing || data.child("relIds") != nothing:
		w.floating = append(w.floating, func() {
			if !r.graphic(data) {
				r.described(properties)
			}
		})
	case len(boxes) == 0 && (len(data.all("pic")) > 0 || properties.attr("descr") != ""):
		r.described(properties)
	}
	// Older files draw with VML.
	for _, shape := range drawing.all("shape") {
		w.write(inFont(shape.child("textpath").attr("string"), "", ""))
		if shape.child("imagedata") != nothing && len(boxes) == 0 {
			w.picture(shape.attr("alt"))
		}
	}
}
