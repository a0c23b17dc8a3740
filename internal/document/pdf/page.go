package pdf

import (
	"fmt"
	"math"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/responses"

	"github.com/yoink-browser/yoink/internal/document/layout"
)

const (
	mostCharacters = 200_000
	mostLinks      = 2000
)

var errUnreadable = fmt.Errorf("is damaged, or needs more than the limit of %d MiB of memory", mostMemory>>20)

// A pageReader reads one page. Each of its calls crosses into the sandbox, so it makes as few as it can.
type pageReader struct {
	pdfium.Pdfium
	document references.FPDF_DOCUMENT
	// fonts and glyphs last for the whole file.
	fonts  map[string]font
	glyphs map[glyph]setting
	page   requests.Page
	text   references.FPDF_TEXTPAGE
	chars  []*responses.GetPageTextStructuredChar
	// turns is how many quarter turns clockwise most of the text has.
	turns int
	// pictureShare is how much of the page its pictures cover.
	pictureShare float64
	objects      int
	out          layout.Page
}

// onPage returns a reader for a page of the same file.
func (r *pageReader) onPage(index int) *pageReader {
	const mostGlyphs = 100_000
	if len(r.glyphs) > mostGlyphs {
		clear(r.glyphs)
	}
	page := requests.Page{ByIndex: &requests.PageByIndex{Document: r.document, Index: index}}
	return &pageReader{Pdfium: r.Pdfium, document: r.document, fonts: r.fonts, glyphs: r.glyphs, page: page}
}

func (r *pageReader) read() (layout.Page, error) {
	text, err := r.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: r.page})
	if err != nil {
		return r.out, errUnreadable
	}
	r.text = text.TextPage
	defer func() { _, _ = r.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: r.text}) }() // a fault shows on the next page
	count, err := r.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: r.text})
	if err == nil && count.Count > mostCharacters {
		return r.out, fmt.Errorf("has more than the limit of %d characters", mostCharacters)
	}
	structured, err := r.GetPageTextStructured(&requests.GetPageTextStructured{Page: r.page,
		Mode: requests.GetPageTextStructuredModeChars})
	if err != nil {
		return r.out, errUnreadable
	}
	r.chars = structured.Chars
	r.turns = commonTurns(r.chars)
	bounds, err := r.FPDF_GetPageBoundingBox(&requests.FPDF_GetPageBoundingBox{Page: r.page})
	if err != nil {
		return r.out, errUnreadable
	}
	r.out.Box = r.box(float64(bounds.Rect.Left), float64(bounds.Rect.Bottom), float64(bounds.Rect.Right), float64(bounds.Rect.Top))
	for _, step := range []func() error{r.readWords, r.readDrawings, r.readLinks} {
		if err := step(); err != nil {
			return r.out, errUnreadable
		}
	}
	return r.out, nil
}

func turnsOf(char *responses.GetPageTextStructuredChar) int {
	return int(math.Round(char.Angle/(math.Pi/2))) & 3
}

func commonTurns(chars []*responses.GetPageTextStructuredChar) (turns int) {
	var counts [4]int
	for _, char := range chars {
		if char.Text > " " {
			counts[turnsOf(char)]++
		}
	}
	for i, count := range counts {
		if count > counts[turns] {
			turns = i
		}
	}
	return turns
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

// readLinks gives each word the address of the link that lies over it.
func (r *pageReader) readLinks() error {
	for position := range mostLinks {
		next, err := r.FPDFLink_Enumerate(&requests.FPDFLink_Enumerate{Page: r.page, StartPos: position})
		if err != nil || next.Link == nil {
			return err
		}
		if next.NextStartPos == nil || *next.NextStartPos != position+1 {
			continue // another kind of annotation is here
		}
		address, area := r.link(*next.Link)
		if address == "" {
			continue
		}
		covered := false
		for i, word := range r.out.Words {
			if area.Covers(word.Box) {
				r.out.Words[i].Link, covered = address, true
			}
		}
		if !covered {
			r.out.Links = append(r.out.Links, address)
		}
	}
	return nil
}

// link returns no address for one that stays in the file.
func (r *pageReader) link(link references.FPDF_LINK) (address string, area layout.Box) {
	action, err := r.FPDFLink_GetAction(&requests.FPDFLink_GetAction{Link: link})
	if err != nil || action.Action == nil {
		return "", area
	}
	uri, err := r.FPDFAction_GetURIPath(&requests.FPDFAction_GetURIPath{Document: r.document, Action: *action.Action})
	if err != nil || uri.URIPath == nil {
		return "", area
	}
	if place, err := r.FPDFLink_GetAnnotRect(&requests.FPDFLink_GetAnnotRect{Link: link}); err == nil && place.Rect != nil {
		area = r.box(float64(place.Rect.Left), float64(place.Rect.Bottom), float64(place.Rect.Right), float64(place.Rect.Top))
	}
	return *uri.URIPath, area
}
