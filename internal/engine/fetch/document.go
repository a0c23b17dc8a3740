package fetch

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// Document returns the response with its body, or without one if it is no page and the Converter makes none of it.
func (c *Client) Document(ctx context.Context, request Request) (*Exchange, error) {
	exchange, stream, err := c.Open(ctx, request)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	body := bufio.NewReader(stream)
	isFile := request.Convertible(exchange) && request.Converter.Takes(exchange, peek(body))
	if !isFile && (!exchange.IsPage() || !mayBeHTML(exchange, peek(body))) {
		return exchange, nil
	}
	if stream.Length > request.MaxSize {
		return nil, TooLarge(request.MaxSize)
	}
	if isFile {
		return request.readFile(ctx, exchange, body)
	}
	exchange.Body, err = ReadAll(body, request.MaxSize)
	return exchange.unlessCut(err)
}

// mayBeHTML believes a type that is given, unless the body is plainly a PDF or a zip.
func mayBeHTML(exchange *Exchange, start []byte) bool {
	sniffed := http.DetectContentType(start)
	if exchange.Header.Get("Content-Type") == "" {
		return strings.HasPrefix(sniffed, "text/")
	}
	return sniffed != "application/pdf" && sniffed != "application/zip"
}

// File returns the response with its body, whatever its type. What is past the size limit is left out, but for one byte.
func (c *Client) File(ctx context.Context, request Request) (*Exchange, error) {
	exchange, stream, err := c.Open(ctx, request)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	if exchange.Status < http.StatusMultipleChoices {
		exchange.Body, err = io.ReadAll(io.LimitReader(stream, request.MaxSize+1))
	}
	return exchange.unlessCut(err)
}

// unlessCut keeps the start of a body whose connection broke.
func (e *Exchange) unlessCut(err error) (*Exchange, error) {
	if len(e.Body) > 0 && MayPass(err) && !errors.Is(err, ErrTimeout) && !errors.Is(err, ErrNeedsBrowser) {
		e.Cut, err = fmt.Errorf("the response was cut short: %w", err), nil
	}
	return e, err
}

// ReadAll refuses more than limit bytes.
func ReadAll(r io.Reader, limit int64) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err == nil && int64(len(body)) > limit {
		return nil, TooLarge(limit)
	}
	return body, err
}
