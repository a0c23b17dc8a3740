// Package document turns a file that is no web page into one: a PDF, an Office file, a feed, or text of some kind.
package document

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/yoink-browser/yoink/internal/document/office"
	"github.com/yoink-browser/yoink/internal/document/pdf"
)

// mostHTML bounds what a file may unfold to.
const mostHTML = 64 << 20

var errTooLarge = fmt.Errorf("the file's content is over the limit of %d MiB", mostHTML>>20)

// A Page is what a file says.
type Page struct {
	// HTML is a whole document, in UTF-8.
	HTML []byte
	// Lacks says what of the file could not be read, if anything.
	Lacks string
}

// Convert reads a file that Recognise knows. timeout limits the work on it.
func Convert(ctx context.Context, file File, data []byte, timeout time.Duration) (page Page, err error) {
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var title, body string
	switch format := Recognise(file, data[:min(len(data), 512)]); format {
	case PDF:
		title, body, page.Lacks, err = readPDF(ctx, data, timeout)
	case Office:
		title, body, page.Lacks, err = office.Read(limited, data)
	case Feed:
		title, body, err = readFeed(data)
	default:
		title, body, err = readText(limited, format, file, data)
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil:
		return page, fmt.Errorf("reading the file took more than %v (Options.Timeout)", timeout)
	case err != nil:
		return page, err
	case len(body) > mostHTML:
		return page, errTooLarge
	}
	titles := slices.DeleteFunc([]string{strings.TrimSpace(title), firstHeading(body)}, madeUpTitle.MatchString)
	title = cmp.Or(append(titles, file.name())...)
	page.HTML = bytes.ToValidUTF8(fmt.Appendf(nil, "<!doctype html><meta charset=utf-8><title>%s</title><body>%s",
		html.EscapeString(title), body), []byte("\uFFFD"))
	return page, nil
}

var (
	// madeUpTitle matches what programs fill in when the author has given none.
	madeUpTitle = regexp.MustCompile(`(?i)^(untitled|sheet\d|slide 1|microsoft \w+ - .*|powerpoint presentation|` +
		`.*\.(docx?|dvi|indd|qxd|pdf|tex|xlsx?|pptx?))$`)
	heading = regexp.MustCompile(`(?s)<h[12]\b[^>]*>(.*?)</h[12]>`)
	tag     = regexp.MustCompile(`<[^>]*>`)
)

func firstHeading(body string) string {
	const near = 8 << 10
	found := heading.FindStringSubmatch(body[:min(len(body), near)])
	if found == nil {
		return ""
	}
	return html.UnescapeString(tag.ReplaceAllString(found[1], ""))
}

func readPDF(ctx context.Context, data []byte, timeout time.Duration) (title, body, lacks string, err error) {
	file, err := pdf.Read(ctx, data, timeout)
	if err != nil {
		return "", "", "", err
	}
	return file.Title, file.Body, strings.Join(file.Lacks, "; "), nil
}
