package fetch

import (
	"context"
	"fmt"
	"io"
	"time"
)

// Stream is Open for a body that may take long. The timeout limits each silence of the server, and not the whole.
func (c *Client) Stream(ctx context.Context, request Request) (*Exchange, *Body, error) {
	if request.Guard.Pace != nil {
		request.Guard.Pace()
	}
	ctx, cancel := context.WithCancelCause(ctx)
	silence := time.AfterFunc(c.timeout, func() {
		cancel(&NetworkError{fmt.Errorf("the server sent nothing for %v (%w)", c.timeout, ErrTimeout)})
	})
	defer silence.Stop()
	exchange, response, err := c.follow(ctx, request) //nolint:bodyclose // Body.Close does
	if err != nil {
		cancel(nil)
		return nil, nil, err
	}
	raw := &transfer{ctx: ctx, source: watchedBody{response.Body, silence, c.timeout}}
	return exchange, &Body{Length: response.ContentLength, raw: raw, encoding: response.Header.Get("Content-Encoding"), cancel: func() { cancel(nil) }}, nil
}

// A watchedBody runs a timer for as long as each Read takes.
type watchedBody struct {
	io.ReadCloser
	silence *time.Timer
	timeout time.Duration
}

func (b watchedBody) Read(into []byte) (int, error) {
	b.silence.Reset(b.timeout)
	defer b.silence.Stop()
	return b.ReadCloser.Read(into)
}
