package pageload

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"

	"github.com/yoink-browser/yoink/internal/engine/chrome/live"
	"github.com/yoink-browser/yoink/internal/engine/chrome/tab"
	"github.com/yoink-browser/yoink/internal/engine/fetch"
)

// Resource gets a file that is no page, such as robots.txt. The caller must close the body.
func (l *Loader) Resource(ctx context.Context, url string, guard fetch.Guard) (*fetch.Exchange, io.ReadCloser, error) {
	request := fetch.Request{URL: l.folder.Local(url), Guard: guard, MaxSize: l.maxSize}
	exchange, body, err := l.client.Open(ctx, request)
	// A site that turns plain HTTP away with a 403 has, by RFC 9309, no rules. One that does so with a 503 would be closed.
	walled := errors.Is(err, fetch.ErrNeedsBrowser) || err == nil && exchange.Status == http.StatusServiceUnavailable && exchange.MayBeWall()
	if walled && l.render != Never {
		if page, browserErr := l.browser.Open(ctx, live.Plan{Destination: tab.Destination{Request: request, KeepBody: true}, Spec: l.Spec()}); browserErr == nil {
			page.Close()
			if err == nil {
				_ = body.Close() // nothing was read
			}
			return &page.Report.Response, io.NopCloser(bytes.NewReader(page.Report.Response.Body)), nil
		}
	}
	return exchange, body, err
}
