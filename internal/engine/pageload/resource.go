package pageload

import (
	"context"
	"errors"
	"net/http"

	"github.com/yoink-browser/yoink/internal/engine/chrome/live"
	"github.com/yoink-browser/yoink/internal/engine/chrome/tab"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
)

// Resource gets a file that is no page, such as robots.txt, as fetch.Client.File does. Like a page,
// it goes to the browser if plain HTTP is turned away or can't read it.
func (l *Loader) Resource(ctx context.Context, url string, guard fetch.Guard, limit int64) (*fetch.Exchange, error) {
	request := fetch.Request{URL: l.folder.Local(url), Guard: guard, MaxSize: limit}
	exchange, err := l.client.File(ctx, request)
	if l.render == Never || !errors.Is(err, fetch.ErrNeedsBrowser) && (err != nil || !exchange.MayBeWall()) {
		return exchange, err
	}
	request.MaxSize = max(limit, l.maxSize)
	page, browserErr := l.browser.Open(ctx, live.Plan{Destination: tab.Destination{Request: request, KeepBody: true}, Spec: live.Spec{Timeout: l.Spec().Timeout}})
	if browserErr != nil {
		return exchange, err
	}
	page.Close()
	return &page.Report.Response, nil
}

// Body returns the whole of a Resource that answers 200 and is no larger than a page may be.
func (l *Loader) Body(ctx context.Context, url string, guard fetch.Guard) ([]byte, error) {
	exchange, err := l.Resource(ctx, url, guard, l.maxSize)
	switch {
	case err != nil:
		return nil, err
	case exchange.Status >= http.StatusMultipleChoices:
		return nil, fetch.NewStatusError(exchange.Status, exchange.Header)
	case int64(len(exchange.Body)) > l.maxSize:
		return nil, fetch.TooLarge(l.maxSize)
	}
	return exchange.Body, exchange.Cut
}
