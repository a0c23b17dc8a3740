package pageload

import (
	"bytes"
	"context"
	"net/http"
	"strings"

	"github.com/yoink-browser/yoink/internal/engine/chrome/live"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/selectors"
)

// Converted returns nil unless the page was made of a file.
func (p *Page) Converted() *fetch.Conversion {
	if p.live != nil || p.plan.Document == nil {
		return nil
	}
	return p.plan.Document.Converted
}

// SavedFile is Saved for a file of any kind that the spec's Converter takes. name is its path or URL.
func (l *Loader) SavedFile(ctx context.Context, body []byte, name, url string, spec live.Spec) (*Page, error) {
	file := &fetch.Exchange{URL: name, Status: http.StatusOK, Body: body}
	fetch.Request{Converter: spec.Converter}.Convert(ctx, file)
	page, err := l.Saved(ctx, file.Body, url, spec)
	if err == nil {
		page.plan.Document.Converted = file.Converted
	}
	return page, err
}

// renderUnlessFile has the browser fetch the page. If that turns out to be a file to convert, plain HTTP fetches it again,
// since the browser keeps no such body.
func (p *Page) renderUnlessFile(ctx context.Context) error {
	if err := p.render(ctx, p.plan); err != nil || !p.plan.IsGet() || !p.plan.Convertible(p.Response()) {
		return err
	}
	if p.IsHTML() {
		// A file that claims to be HTML has been shown as text.
		read, err := p.Content(ctx)
		if err != nil || !strings.HasPrefix(read.Text, "%PDF-") && !strings.HasPrefix(read.Text, "PK\x03\x04") {
			return err
		}
	}
	file, err := p.loader.client.Document(ctx, p.plan.Request)
	if err == nil && file.Converted == nil {
		return nil
	}
	p.Close()
	p.live, p.content, p.plan.Document = nil, nil, file
	if err != nil {
		return err
	}
	return p.parseConverted()
}

// parseConverted treats the page as a saved one, so that no script in a file is ever run.
func (p *Page) parseConverted() (err error) {
	file := p.plan.Document
	p.saved, p.plan.URL = true, file.URL
	p.document, err = selectors.ParseHTML(bytes.NewReader(file.Body), file.URL, "text/html; charset=utf-8")
	return err
}
