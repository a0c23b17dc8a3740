package pdf

import (
	"fmt"

	"github.com/yoink-browser/yoink/internal/document/layout"
)

const mostCharacters = 200_000

var errUnreadable = fmt.Errorf("is damaged, or needs more than the limit of %d MiB of memory", mostMemory>>20)

// A pageReader reads one page. Each of its calls crosses into the sandbox, so it makes as few as it can.
type pageReader struct {
	*library
	document, page, text handle
	// fonts last for the whole file. settings goes by the text object.
	fonts    map[string]*font
	settings map[handle]*setting
	chars    []char
	// turns is how many quarter turns clockwise most of the text has.
	turns int
	// pictureShare is how much of the page its pictures cover, and figures has what may be a picture, by its marked content.
	pictureShare  float64
	figures       map[handle]layout.Box
	objects       int
	hasLargeSigns bool
	out           layout.Page
}

func (r *pageReader) read(index int) error {
	r.page = r.call("FPDF_LoadPage", r.document, handle(index))
	if r.page == 0 {
		return errUnreadable
	}
	notes := r.readAnnotations()
	if notes.needFlattening && r.call("FPDFPage_Flatten", r.page, 0) == 1 {
		r.call("FPDF_ClosePage", r.page)
		r.page = r.call("FPDF_LoadPage", r.document, handle(index))
	}
	r.text = r.call("FPDFText_LoadPage", r.page)
	count := r.call("FPDFText_CountChars", r.text)
	if count > mostCharacters {
		return fmt.Errorf("has more than the limit of %d characters", mostCharacters)
	}
	r.readChars(count)
	r.call("FPDF_GetPageBoundingBox", r.page, r.scratch)
	r.out.Box = r.rectangle(r.floats())
	r.readWords()
	r.readDrawings()
	r.readDescriptions()
	r.place(notes)
	r.call("FPDFText_ClosePage", r.text)
	r.call("FPDF_ClosePage", r.page)
	if r.err != nil || r.text == 0 {
		return errUnreadable
	}
	return nil
}

// point turns the page so that its text is upright, and makes y grow downwards.
func (r *pageReader) point(x, y float64) (float64, float64) {
	switch r.turns {
	case 1:
		return -y, -x
	case 2:
		return -x, y
	case 3:
		return y, x
	}
	return x, -y
}

func (r *pageReader) box(x0, y0, x1, y1 float64) layout.Box {
	x0, y0 = r.point(x0, y0)
	x1, y1 = r.point(x1, y1)
	return layout.Box{Left: min(x0, x1), Top: min(y0, y1), Right: max(x0, x1), Bottom: max(y0, y1)}
}

// rectangle takes two corners, in PDF's coordinates.
func (r *pageReader) rectangle(at [6]float64) layout.Box { return r.box(at[0], at[1], at[2], at[3]) }
