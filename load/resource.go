package load

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"

	"github.com/yoink-browser/yoink/internal/visit"
)

// Resource gets a file that is no page, such as robots.txt, and hands its response to read.
func (l crawlLoader) Resource(ctx context.Context, url string, guard visit.Guard, read func(status int, header http.Header, body io.Reader) error) error {
	plan := visit.Plan{URL: l.folder.Local(url), Guard: guard, KeepBody: true, MaxSize: l.options.MaxPageSize}
	limited, cancel := l.withTimeout(ctx)
	defer cancel()
	response, _, err := l.send(limited, plan)
	if err == nil {
		defer response.Body.Close()
	}
	// A site that turns plain HTTP away with a 403 has, by RFC 9309, no rules. One that does so with a 503 would be closed.
	walled := errors.Is(err, errPlainHTTPFailed) || err == nil && response.StatusCode == http.StatusServiceUnavailable && turnsAway(response.StatusCode, response.Header)
	if walled && l.options.Render != Never {
		if page, browserErr := l.openTab(ctx, &plan); browserErr == nil {
			defer page.Close()
			return read(plan.Report.Status, plan.Report.Header, bytes.NewReader(plan.Report.Body))
		}
	}
	if err != nil {
		return err
	}
	return read(response.StatusCode, response.Header, response.Body)
}
