// Package pdf reads a PDF's words, lines and links with PDFium, which runs as WebAssembly. Package layout makes sense of them.
package pdf

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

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
	// Lacks says what of it could not be read.
	Lacks []string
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
	file, pages, err := readPages(newLibrary(sandbox), data, func() { limit.Reset(timeout) })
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

// PDFium's codes for why a file does not open.
const needsPassword, unknownSecurity = 4, 5

func readPages(l *library, data []byte, grantTime func()) (*File, []layout.Page, error) {
	document := l.call("FPDF_LoadMemDocument", l.store(data), handle(len(data)), 0)
	if document == 0 {
		if code := l.call("FPDF_GetLastError"); code == needsPassword || code == unknownSecurity {
			return nil, nil, errors.New("the PDF is locked with a password")
		}
		return nil, nil, errors.New("the PDF is damaged, or cut short")
	}
	count := int(l.call("FPDF_GetPageCount", document))
	if count <= 0 {
		return nil, nil, errors.New("the PDF is damaged: it has no pages")
	}
	if count > mostPages {
		return nil, nil, fmt.Errorf("the PDF has %d pages, and the limit is %d", count, mostPages)
	}
	pages, fonts, words := make([]layout.Page, count), map[string]*font{}, 0
	faults := make([][]int, len(pageFaults))
	for i := range pages {
		if i > 0 && i%pagesPerTimeout == 0 {
			grantTime()
		}
		r := &pageReader{library: l, document: document, fonts: fonts, settings: map[handle]*setting{}}
		if err := r.read(i); err != nil {
			return nil, nil, fmt.Errorf("page %d of the PDF %w", i+1, err)
		}
		for j, fault := range pageFaults {
			if fault.holds(r) {
				faults[j] = append(faults[j], i+1)
			}
		}
		pages[i], words = r.out, words+len(r.out.Words)
		if words > mostWords {
			return nil, nil, fmt.Errorf("the PDF has more than the limit of %d words", mostWords)
		}
	}
	if words == 0 {
		return nil, nil, errors.New("the PDF has no text: it is scanned or drawn, and needs OCR")
	}
	file := &File{Title: l.wideString("FPDF_GetMetaText", document, l.key("Title"))}
	for j, numbers := range faults {
		if len(numbers) > 0 {
			file.Lacks = append(file.Lacks, fmt.Sprintf("%d of the PDF's pages, from page %d on, %s", len(numbers), numbers[0], pageFaults[j].says))
		}
	}
	return file, pages, nil
}

// pageFaults are the ways in which a page may say more than its words.
var pageFaults = []struct {
	says  string
	holds func(*pageReader) bool
}{
	{"are pictures with no text: they need OCR", func(r *pageReader) bool {
		const fewestShapes = 200 // in a paragraph whose letters are drawn as outlines
		// A scanner may stamp a few words on its pictures.
		return len(r.out.Words) == 0 && (r.pictureShare > 0.5 || r.objects > fewestShapes) ||
			r.pictureShare > 0.9 && len(r.out.Words) < 5 && r.objects < 10
	}},
	{"have a font that does not say what its letters are: they need OCR", func(r *pageReader) bool {
		unknown := 0
		for _, word := range r.out.Words {
			unknown += strings.Count(word.Text, string(utf8.RuneError))
		}
		return unknown > 10
	}},
	{"have formulas with large signs, whose parts may be out of order", func(r *pageReader) bool { return r.hasLargeSigns }},
}
