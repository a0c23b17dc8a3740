package pdf

import (
	"math"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"github.com/yoink-browser/yoink/internal/document/layout"
)

const (
	// Past these, a page is a map or a plot, and the rest of its drawing is not searched for tables.
	mostObjects, mostSegments = 20_000, 4000
	deepestForm               = 8
	// thickestRule is in points.
	thickestRule = 3
)

// A matrix is PDF's: a, b, c, d, e and f.
type matrix [6]float64

func (m matrix) apply(x, y float32) (float64, float64) {
	return m[0]*float64(x) + m[2]*float64(y) + m[4], m[1]*float64(x) + m[3]*float64(y) + m[5]
}

// readDrawings finds the straight lines and the shaded boxes that tables are drawn with, and the pictures.
func (r *pageReader) readDrawings() error {
	count, err := r.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: r.page})
	for i := 0; err == nil && i < min(count.Count, mostObjects); i++ {
		if object, err := r.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: r.page, Index: i}); err == nil {
			r.readObject(object.PageObject, matrix{1, 0, 0, 1, 0, 0}, 0)
		}
	}
	return err
}

// readObject passes over an object that can't be read, since the page's text stands without it.
func (r *pageReader) readObject(object references.FPDF_PAGEOBJECT, outer matrix, depth int) {
	r.objects++
	kind, err := r.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object})
	if err != nil || kind.Type == enums.FPDF_PAGEOBJ_TEXT || r.objects > mostObjects {
		return
	}
	if kind.Type == enums.FPDF_PAGEOBJ_FORM && depth < deepestForm {
		count, err := r.FPDFFormObj_CountObjects(&requests.FPDFFormObj_CountObjects{PageObject: object})
		inner := r.matrixOf(object, outer)
		for i := 0; err == nil && i < count.Count && r.objects < mostObjects; i++ {
			if part, err := r.FPDFFormObj_GetObject(&requests.FPDFFormObj_GetObject{PageObject: object, Index: uint64(i)}); err == nil {
				r.readObject(part.PageObject, inner, depth+1)
			}
		}
		return
	}
	bounds, err := r.FPDFPageObj_GetBounds(&requests.FPDFPageObj_GetBounds{PageObject: object})
	if err != nil {
		return
	}
	x0, y0 := outer.apply(bounds.Left, bounds.Bottom)
	x1, y1 := outer.apply(bounds.Right, bounds.Top)
	switch box := r.box(x0, y0, x1, y1); {
	case max(box.Width(), box.Height()) < thickestRule:
	case min(box.Width(), box.Height()) <= thickestRule:
		r.out.Rules = append(r.out.Rules, box)
	case kind.Type == enums.FPDF_PAGEOBJ_IMAGE:
		r.pictureShare += box.Width() * box.Height() / (r.out.Width() * r.out.Height())
	case kind.Type == enums.FPDF_PAGEOBJ_PATH:
		r.readPath(object, r.matrixOf(object, outer))
	}
}

func (r *pageReader) matrixOf(object references.FPDF_PAGEOBJECT, outer matrix) matrix {
	own, err := r.FPDFPageObj_GetMatrix(&requests.FPDFPageObj_GetMatrix{PageObject: object})
	if err != nil {
		return outer
	}
	m, linear := own.Matrix, matrix{outer[0], outer[1], outer[2], outer[3]}
	a, b := linear.apply(m.A, m.B)
	c, d := linear.apply(m.C, m.D)
	e, f := outer.apply(m.E, m.F)
	return matrix{a, b, c, d, e, f}
}

func (r *pageReader) readPath(path references.FPDF_PAGEOBJECT, m matrix) {
	mode, err := r.FPDFPath_GetDrawMode(&requests.FPDFPath_GetDrawMode{PageObject: path})
	if err != nil || !mode.Stroke && r.isWhite(path) {
		return
	}
	count, err := r.FPDFPath_CountSegments(&requests.FPDFPath_CountSegments{PageObject: path})
	if err != nil || count.Count > mostSegments {
		return
	}
	var edges []layout.Box
	var lastX, lastY float64
	isStraight := true
	finish := func() {
		r.addFigure(edges, mode.Stroke, isStraight)
		edges, isStraight = nil, true
	}
	defer finish()
	for i := 0; i < count.Count && r.objects < 2*mostObjects; i++ {
		r.objects++
		segment, err := r.FPDFPath_GetPathSegment(&requests.FPDFPath_GetPathSegment{PageObject: path, Index: i})
		if err != nil {
			return
		}
		kind, kindErr := r.FPDFPathSegment_GetType(&requests.FPDFPathSegment_GetType{PathSegment: segment.PathSegment})
		point, err := r.FPDFPathSegment_GetPoint(&requests.FPDFPathSegment_GetPoint{PathSegment: segment.PathSegment})
		if err != nil || kindErr != nil {
			return
		}
		switch x, y := m.apply(point.X, point.Y); {
		case kind.Type == enums.FPDF_SEGMENT_MOVETO:
			finish()
		case kind.Type == enums.FPDF_SEGMENT_LINETO && min(math.Abs(x-lastX), math.Abs(y-lastY)) < 1:
			edges = append(edges, r.box(lastX, lastY, x, y))
		default:
			isStraight = false
		}
		lastX, lastY = m.apply(point.X, point.Y)
	}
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

func (r *pageReader) isWhite(path references.FPDF_PAGEOBJECT) bool {
	fill, err := r.FPDFPageObj_GetFillColor(&requests.FPDFPageObj_GetFillColor{PageObject: path})
	return err == nil && (fill.FillColor.A == 0 || min(fill.FillColor.R, fill.FillColor.G, fill.FillColor.B) > 252)
}
