package pageload

import (
	"context"
	"errors"
	"io"
	"net/http"

	"github.com/yoink-browser/yoink/internal/engine/fetch"
)

// sniffLength is as much as http.DetectContentType reads.
const sniffLength = 512

// Ask returns a response with the start of a page, or with up to maxBody of any file.
// A GET that plain HTTP can't read goes to the browser.
func (l *Loader) Ask(ctx context.Context, v Visit, maxBody int64) (*fetch.Exchange, error) {
	request := l.newPage(v, l.folder).plan.Request
	exchange, body, err := l.client.Open(ctx, request)
	if errors.Is(err, fetch.ErrNeedsBrowser) && request.IsGet() {
		return l.Resource(ctx, v.Request.URL, request.Guard, max(maxBody, sniffLength))
	} else if err != nil {
		return nil, err
	}
	defer body.Close()
	if request.IsGet() && (exchange.IsPage() || maxBody > 0) && exchange.Status < http.StatusMultipleChoices {
		exchange.Body, _ = io.ReadAll(io.LimitReader(body, max(maxBody, sniffLength))) // the status stands without it
	}
	return exchange, nil
}

// FetchIfChanged asks for a document unless it still has the ETag. A date is no proof, since many servers send a constant one.
func (l *Loader) FetchIfChanged(ctx context.Context, v Visit, etag string) (*fetch.Exchange, error) {
	v.Request = v.Request.Clone()
	v.Request.Headers.Set("If-None-Match", etag)
	return l.client.Document(ctx, l.newPage(v, l.folder).plan.Request)
}
