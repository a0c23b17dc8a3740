package fetch

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// Document returns the response with its body, or without one if it is no page.
func (c *Client) Document(ctx context.Context, request Request) (*Exchange, error) {
	exchange, stream, err := c.Open(ctx, request)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	if !exchange.IsPage() {
		return exchange, nil
	}
	if encoding := exchange.Header.Get("Content-Encoding"); encoding != "" && encoding != "identity" {
		return nil, fmt.Errorf("%w, the server's %q encoding can't be read", ErrNeedsBrowser, encoding)
	}
	body := bufio.NewReader(stream)
	if exchange.Header.Get("Content-Type") == "" {
		start, _ := body.Peek(512) // a fault shows again in the read below
		if !strings.HasPrefix(http.DetectContentType(start), "text/") {
			return exchange, nil
		}
	}
	if stream.Length > request.MaxSize {
		return nil, TooLarge(request.MaxSize)
	}
	exchange.Body, err = ReadAll(body, request.MaxSize)
	return exchange, err
}

// ReadAll refuses more than limit bytes.
func ReadAll(r io.Reader, limit int64) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err == nil && int64(len(body)) > limit {
		return nil, TooLarge(limit)
	}
	return body, err
}

// A Body is a response on its way. Its errors are typed, as the Client's are.
type Body struct {
	// Length is -1 if it is not known.
	Length int64

	ctx    context.Context
	cancel context.CancelFunc
	source io.ReadCloser
	err    error
}

func (b *Body) Read(into []byte) (n int, _ error) {
	if b.err == nil {
		if n, b.err = b.source.Read(into); b.err != nil && b.err != io.EOF {
			b.err = explain(b.ctx, b.err)
		}
	}
	return n, b.err
}

// Close ends the request.
func (b *Body) Close() error {
	defer b.cancel()
	return b.source.Close()
}
