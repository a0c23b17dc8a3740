package load

import (
	"context"
	"errors"
	"io"
	"net/http"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/visit"
	"github.com/yoink-browser/yoink/internal/web/folder"
	"github.com/yoink-browser/yoink/selectors"
)

// Saved reads saved HTML. Its scripts are never run, and it makes no request. It has no URL, so give
// extract.Options.BaseURL for its relative links.
func (l *Loader) Saved(r io.Reader) (*Page, error) {
	limit := l.options.MaxPageSize
	body, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err != nil {
		return nil, err
	}
	if int64(len(body)) > limit {
		return nil, visit.TooLarge(limit)
	}
	document := &visit.Document{Status: http.StatusOK, Header: http.Header{}, Body: body}
	page := &Page{loader: l, saved: true, rendered: viaHTTP, plan: visit.Plan{Document: document, MaxSize: limit}}
	// A document that is too deep is left to the browser.
	if err := page.parse(); err != nil && !errors.Is(err, selectors.ErrTooDeep) {
		return nil, err
	}
	return page, nil
}

// Folder loads the front page of a built app, which is served on loopback until the page is closed.
// If baseURL says where the app is published, the page and its links have their published addresses.
func (l *Loader) Folder(ctx context.Context, dir, baseURL string) (*Page, error) {
	server, err := folder.Serve(dir, baseURL)
	if err != nil {
		return nil, err
	}
	page, err := l.loadWith(ctx, &extract.Request{URL: server.URL()}, server)
	if err != nil {
		return nil, errors.Join(err, server.Close())
	}
	page.ownsMount = true
	return page, nil
}
