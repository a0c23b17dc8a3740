package pdf

import (
	"strings"

	"github.com/yoink-browser/yoink/internal/document/layout"
)

const mostAnnotations = 2000

// PDFium's numbers for kinds of annotation, and their flags.
const (
	linkKind, freeTextKind, widgetKind = 2, 3, 20
	hiddenFlag, passwordFlag           = 2, 1 << 13
)

// A label is a link's address or a field's value, and its rectangle.
type label struct {
	text string
	at   [6]float64
}

// annotations are what lies over a page, and is no part of its content: links, the values of a form, and typed notes.
type annotations struct {
	links, values []label
	// needFlattening is set if some draw text of their own.
	needFlattening bool
}

func (r *pageReader) readAnnotations() (found annotations) {
	for i := range min(r.call("FPDFPage_GetAnnotCount", r.page), mostAnnotations) {
		note := r.call("FPDFPage_GetAnnot", r.page, i)
		r.call("FPDFAnnot_GetRect", note, r.scratch)
		at := r.floats()
		switch kind := r.call("FPDFAnnot_GetSubtype", note); {
		case kind == linkKind:
			// One that stays in the file has no address.
			action := r.call("FPDFLink_GetAction", r.call("FPDFAnnot_GetLink", note))
			if address := cString(r.bytes("FPDFAction_GetURIPath", r.document, action)); address != "" {
				found.links = append(found.links, label{address, at})
			}
		case kind != widgetKind && kind != freeTextKind || r.call("FPDFAnnot_GetFlags", note)&hiddenFlag != 0:
		default:
			if value := r.undrawnValue(note, kind); value != "" {
				r.call("FPDFAnnot_SetFlags", note, hiddenFlag)
				found.values = append(found.values, label{value, at})
			} else {
				found.needFlattening = true
			}
		}
		r.call("FPDFPage_CloseAnnot", note)
	}
	return found
}

// undrawnValue returns the sign for a tick box, which may be drawn with lines, and the text of a field, which the viewer may draw.
func (r *pageReader) undrawnValue(note, kind handle) string {
	entry := func(name string) string { return r.wideString("FPDFAnnot_GetStringValue", note, r.key(name)) }
	switch state := entry("AS"); {
	case state == "Off":
		return "☐"
	case state != "":
		return "☑"
	case r.call("FPDFAnnot_GetNumberValue", note, r.key("Ff"), r.scratch) != 0 && int(r.floats()[0])&passwordFlag != 0:
		return ""
	case entry("FT") != "Tx" && r.call("FPDFAnnot_HasKey", note, r.key("AP")) != 0:
		return ""
	case kind == freeTextKind:
		return entry("Contents")
	}
	return entry("V")
}

// place puts the values among the words, and gives each word the address of the link that lies over it.
func (r *pageReader) place(found annotations) {
	for _, value := range found.values {
		const size = 10
		box := r.rectangle(value.at)
		baseline := min(box.Top+size, box.Bottom) + min(max(box.Height()-size, 0), size)/4
		text := strings.Join(strings.Fields(value.text), " ")
		box.Top, box.Bottom, box.Right = baseline-0.75*size, baseline+0.2*size, min(box.Right, box.Left+size*float64(len(text))/2)
		r.out.Words = append(r.out.Words, layout.Word{Box: box, Text: text, Baseline: baseline, Size: size})
	}
	for _, link := range found.links {
		area, covered := r.rectangle(link.at), false
		for i := range r.out.Words {
			if area.Covers(r.out.Words[i].Box) {
				r.out.Words[i].Link, covered = link.text, true
			}
		}
		if !covered {
			r.out.Links = append(r.out.Links, link.text)
		}
	}
}
