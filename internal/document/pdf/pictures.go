package pdf

import (
	"slices"

	"github.com/yoink-browser/yoink/internal/document/layout"
)

const (
	mostPictures = 200
	// deepestTag and mostTags bound the search of a page's tags.
	deepestTag, mostTags = 32, 10_000
)

// addPicture joins a picture with one that it touches, since a large one may be stored in strips.
func (r *pageReader) addPicture(box layout.Box) {
	r.pictureShare += box.Width() * box.Height() / (r.out.Width() * r.out.Height())
	grown := layout.Box{Left: box.Left - 1, Top: box.Top - 1, Right: box.Right + 1, Bottom: box.Bottom + 1}
	at := slices.IndexFunc(r.out.Pictures, func(p layout.Picture) bool { return p.Overlaps(grown) })
	switch {
	case at >= 0:
		r.out.Pictures[at].Box = r.out.Pictures[at].Union(box)
	case len(r.out.Pictures) < mostPictures:
		r.out.Pictures = append(r.out.Pictures, layout.Picture{Box: box})
	}
}

// noteFigure takes an object that a tag may describe.
func (r *pageReader) noteFigure(object handle, box layout.Box) {
	id := r.call("FPDFPageObj_GetMarkedContentID", object)
	if id < 0 {
		return
	}
	if r.figures == nil {
		r.figures = map[handle]layout.Box{}
	}
	if earlier, isKnown := r.figures[id]; isKnown {
		box = box.Union(earlier)
	}
	r.figures[id] = box
}

// readDescriptions gives pictures the alternative text of their tags. A drawing that has one is a picture too.
func (r *pageReader) readDescriptions() {
	if len(r.figures) == 0 {
		return
	}
	tree, room := r.call("FPDF_StructTree_GetForPage", r.page), mostTags
	var walk func(tag handle, depth int)
	walk = func(tag handle, depth int) {
		room--
		if tag == 0 || depth > deepestTag {
			return
		}
		if text := r.wideString("FPDF_StructElement_GetAltText", tag); text != "" {
			r.describe(tag, text)
		}
		for i, count := handle(0), r.call("FPDF_StructElement_CountChildren", tag); i < count && room > 0; i++ {
			walk(r.call("FPDF_StructElement_GetChildAtIndex", tag, i), depth+1)
		}
	}
	for i, count := handle(0), r.call("FPDF_StructTree_CountChildren", tree); i < count && room > 0; i++ {
		walk(r.call("FPDF_StructTree_GetChildAtIndex", tree, i), 0)
	}
	r.call("FPDF_StructTree_Close", tree)
}

func (r *pageReader) describe(tag handle, text string) {
	for i := range min(r.call("FPDF_StructElement_GetMarkedContentIdCount", tag), mostPictures) {
		box, isFigure := r.figures[r.call("FPDF_StructElement_GetMarkedContentIdAtIndex", tag, i)]
		if !isFigure {
			continue
		}
		at := slices.IndexFunc(r.out.Pictures, func(p layout.Picture) bool { return p.Text == "" && p.Covers(box) })
		if at >= 0 {
			r.out.Pictures[at].Text = text
		} else if len(r.out.Pictures) < mostPictures {
			r.out.Pictures = append(r.out.Pictures, layout.Picture{Box: box, Text: text})
		}
		return
	}
}
