// Package pdf reads a PDF's words, lines and links with PDFium, which runs as WebAssembly. Package layout makes sense of them.
package pdf

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/klippa-app/go-pdfium"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"github.com/yoink-browser/yoink/internal/document/layout"
)

const (
	mostPages = 2000
	mostWords = 2_000_000
	// pagesPerTimeout lets a long book have the time that it needs.
	pagesPerTimeout = 100
)

// A File is what a PDF says.
type File struct {
	Title string
	// Body is HTML.
	Body string
	// Scanned has the numbers of the pages that are pictures with no text.
	Scanned []int
}

// Read gives up if pagesPerTimeout pages take longer than timeout. The wait for PDFium to be ready does not count.
func Read(ctx context.Context, data []byte, timeout time.Duration) (*File, error) {
	sandbox, err := newSandbox(ctx)
	if err != nil {
		return nil, fmt.Errorf("starting the PDF reader: %w", err)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	limit := time.AfterFunc(timeout, func() { cancel(context.DeadlineExceeded) })
	defer limit.Stop()
	killed := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		_ = sandbox.Kill() // the call under way reports it
		close(killed)
	})
	file, pages, err := readPages(sandbox, data, func() { limit.Reset(timeout) })
	if stop() {
		_ = sandbox.Close() // all that it holds goes with it
	} else {
		<-killed
	}
	if err == nil {
		file.Body = layout.HTML(ctx, pages)
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return file, err
}

func readPages(sandbox pdfium.Pdfium, data []byte, grantTime func()) (*File, []layout.Page, error) {
	opened, err := sandbox.OpenDocument(&requests.OpenDocument{File: &data})
	if errors.Is(err, pdfiumerrors.ErrPassword) || errors.Is(err, pdfiumerrors.ErrSecurity) {
		return nil, nil, errors.New("the PDF is locked with a password")
	}
	if err != nil {
		return nil, nil, errors.New("the PDF is damaged, or cut short")
	}
	count, err := sandbox.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil || count.PageCount == 0 {
		return nil, nil, errors.New("the PDF is damaged: it has no pages")
	}
	if count.PageCount > mostPages {
		return nil, nil, fmt.Errorf("the PDF has %d pages, and the limit is %d", count.PageCount, mostPages)
	}
	file, words := &File{}, 0
	pages := make([]layout.Page, count.PageCount)
	r := &pageReader{Pdfium: sandbox, document: opened.Document, fonts: map[string]font{}, glyphs: map[glyph]setting{}}
	for i := range pages {
		if i > 0 && i%pagesPerTimeout == 0 {
			grantTime()
		}
		r = r.onPage(i)
		if pages[i], err = r.read(); err != nil {
			return nil, nil, fmt.Errorf("page %d of the PDF %w", i+1, err)
		}
		// A scanner may stamp a few words on its pictures.
		if r.pictureShare > 0.5 && len(pages[i].Words) == 0 || r.pictureShare > 0.9 && len(pages[i].Words) < 5 && r.objects < 10 {
			file.Scanned = append(file.Scanned, i+1)
		}
		words += len(pages[i].Words)
		if words > mostWords {
			return nil, nil, fmt.Errorf("the PDF has more than the limit of %d words", mostWords)
		}
	}
	if words == 0 {
		return nil, nil, errors.New("the PDF has no text: it is scanned or drawn, and needs OCR")
	}
	file.Title = titleOf(sandbox, opened.Document)
	return file, pages, nil
}

func titleOf(sandbox pdfium.Pdfium, document references.FPDF_DOCUMENT) string {
	title, err := sandbox.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: document, Tag: "Title"})
	if err != nil {
		return ""
	}
	return title.Value
}
