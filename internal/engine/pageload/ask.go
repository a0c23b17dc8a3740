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

// Ask returns a response with no more than the start of its body. A GET that plain HTTP can't read goes to the browser.
func (l *Loader) Ask(ctx context.Context, v Visit) (*fetch.Exchange, error) {
	request := l.newPage(v, l.folder).plan.Request
	exchange, body, err := l.client.Open(ctx, request)
	if errors.Is(err, fetch.ErrNeedsBrowser) && request.IsGet() {
		return l.Resource(ctx, v.Request.URL, request.Guard, sniffLength)
	} else if err != nil {
		return nil, err
	}
	defer body.Close()
	if request.IsGet() && exchange.IsPage() && exchange.Status < http.StatusMultipleChoices {
		exchange.Body, _ = io.ReadAll(io.LimitReader(body, sniffLength)) // the status stands without it
	}
	return exchange, nil
}

// FetchIfChanged asks for a page over plain HTTP, with the validators of an earlier response. Either may be empty.
func (l *Loader) FetchIfChanged(ctx context.Context, v Visit, etag, lastModified string) (*fetch.Exchange, error) {
	v.Request = v.Request.Clone()
	for name, value := range map[string]string{"If-None-Match": etag, "If-Modified-Since": lastModified} {
		if value != "" {
			v.Request.Headers.Set(name, value)
		}
	}
	return l.client.Document(ctx, l.newPage(v, l.folder).plan.Request)
}
