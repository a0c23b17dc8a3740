package pdf

import (
	"math"

	"github.com/yoink-browser/yoink/internal/document/layout"
)

const (
	// Past these, a page is a map or a plot, and the rest of its drawing is not searched for tables.
	mostObjects, mostSegments = 20_000, 4000
	deepestForm               = 8
	// These are in points.
	thickestRule, shortestRule = 3, 2.5
)

// A matrix is PDF's: a, b, c, d, e and f.
type matrix [6]float64

func (m matrix) apply(x, y float64) (float64, float64) {
	return m[0]*x + m[2]*y + m[4], m[1]*x + m[3]*y + m[5]
}

// PDFium's numbers for kinds of object, and of a path's segment.
const (
	textObject, pathObject, imageObject, formObject = 1, 2, 3, 5
	lineTo, moveTo                                  = 0, 2
)

// readDrawings finds the straight lines and the shaded boxes that tables are drawn with, and the pictures.
func (r *pageReader) readDrawings() {
	for i := range min(r.call("FPDFPage_CountObjects", r.page), mostObjects) {
		r.readObject(r.call("FPDFPage_GetObject", r.page, i), matrix{1, 0, 0, 1, 0, 0}, 0)
	}
}

// readObject passes over an object that can't be read, since the page's text stands without it.
func (r *pageReader) readObject(object handle, outer matrix, depth int) {
	r.objects++
	if r.settings[object] != nil || r.objects > mostObjects {
		return
	}
	kind, at := r.call("FPDFPageObj_GetType", object), r.scratch
	if kind == textObject || r.call("FPDFPageObj_GetBounds", object, at, at+4, at+8, at+12) == 0 {
		return
	}
	bounds := r.floats()
	x0, y0 := outer.apply(bounds[0], bounds[1])
	x1, y1 := outer.apply(bounds[2], bounds[3])
	box := r.box(x0, y0, x1, y1)
	if min(box.Width(), box.Height()) > thickestRule {
		r.noteFigure(object, box)
	}
	switch {
	case kind == formObject && depth < deepestForm:
		inner := r.matrixOf(object, outer)
		for i := range min(r.call("FPDFFormObj_CountObjects", object), mostObjects-handle(r.objects)) {
			r.readObject(r.call("FPDFFormObj_GetObject", object, i), inner, depth+1)
		}
	case max(box.Width(), box.Height()) < shortestRule:
	case min(box.Width(), box.Height()) <= thickestRule:
		r.out.Rules = append(r.out.Rules, box)
	case kind == imageObject:
		r.addPicture(box)
	case kind == pathObject:
		r.readPath(object, r.matrixOf(object, outer))
	}
}

func (r *pageReader) matrixOf(object handle, outer matrix) matrix {
	if r.call("FPDFPageObj_GetMatrix", object, r.scratch) == 0 {
		return outer
	}
	own, linear := r.floats(), matrix{outer[0], outer[1], outer[2], outer[3]}
	a, b := linear.apply(own[0], own[1])
	c, d := linear.apply(own[2], own[3])
	e, f := outer.apply(own[4], own[5])
	return matrix{a, b, c, d, e, f}
}

func (r *pageReader) readPath(path handle, m matrix) {
	r.call("FPDFPath_GetDrawMode", path, r.scratch, r.scratch+4)
	isStroked, count := r.ints()[1] != 0, r.call("FPDFPath_CountSegments", path)
	if !isStroked && r.isWhite(path) || count > mostSegments {
		return
	}
	var edges []layout.Box
	var lastX, lastY float64
	isStraight := true
	for i := handle(0); i < count && r.objects < 2*mostObjects; i++ {
		r.objects++
		segment := r.call("FPDFPath_GetPathSegment", path, i)
		kind := r.call("FPDFPathSegment_GetType", segment)
		r.call("FPDFPathSegment_GetPoint", segment, r.scratch, r.scratch+4)
		point := r.floats()
		x, y := m.apply(point[0], point[1])
		switch {
		case kind == moveTo:
			r.addFigure(edges, isStroked, isStraight)
			edges, isStraight = nil, true
		case kind == lineTo && min(math.Abs(x-lastX), math.Abs(y-lastY)) < 1:
			edges = append(edges, r.box(lastX, lastY, x, y))
		default:
			isStraight = false
		}
		lastX, lastY = x, y
	}
	r.addFigure(edges, isStroked, isStraight)
}

// addFigure takes the upright and level edges of one closed or open figure.
func (r *pageReader) addFigure(edges []layout.Box, isStroked, isStraight bool) {
	if len(edges) == 0 {
		return
	}
	whole := edges[0]
	for _, edge := range edges {
		whole = whole.Union(edge)
	}
	switch {
	case min(whole.Width(), whole.Height()) <= thickestRule:
		r.out.Rules = append(r.out.Rules, whole)
	case isStroked:
		r.out.Rules = append(r.out.Rules, edges...)
	case isStraight:
		r.out.Shades = append(r.out.Shades, whole)
	}
}

func (r *pageReader) isWhite(path handle) bool {
	at := r.scratch
	hasColour := r.call("FPDFPageObj_GetFillColor", path, at, at+4, at+8, at+12) != 0
	rgba := r.ints()
	return hasColour && (rgba[3] == 0 || min(rgba[0], rgba[1], rgba[2]) > 252)
}
