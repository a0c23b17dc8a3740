package fetch

import (
	"bufio"
	"context"
	"io"
	"net/http"
)

// sniffLength is how much of a body shows what kind of file it is.
const sniffLength = 512

// A Converter makes pages of responses that are none.
type Converter interface {
	// MayTake reports whether the start of a response's body is worth waiting for.
	MayTake(response *Exchange) bool
	Takes(response *Exchange, start []byte) bool
	// Convert returns the HTML, in UTF-8, of a response that it has taken.
	Convert(ctx context.Context, response *Exchange) ([]byte, Conversion)
}

// A Conversion says how a Converter has fared.
type Conversion struct {
	// Err is why there is no HTML, and Lacks what the HTML leaves out.
	Err   error
	Lacks string
}

// Convertible reports whether the Request's Converter may take a response.
func (r Request) Convertible(response *Exchange) bool {
	return r.Converter != nil && response.Status >= http.StatusOK && response.Status < http.StatusNoContent && r.Converter.MayTake(response)
}

// Convert puts HTML in place of a response's whole body, if the Request's Converter takes it.
func (r Request) Convert(ctx context.Context, response *Exchange) {
	if r.Convertible(response) && r.Converter.Takes(response, response.Body[:min(len(response.Body), sniffLength)]) {
		html, conversion := r.Converter.Convert(ctx, response)
		response.Body, response.Converted = html, &conversion
	}
}

// readFile reads the body of a response that the Converter takes. Unlike a page, a file that is cut short is worth nothing.
func (r Request) readFile(ctx context.Context, response *Exchange, body io.Reader) (_ *Exchange, err error) {
	if response.Body, err = ReadAll(body, r.MaxSize); err != nil {
		return nil, err
	}
	r.Convert(ctx, response)
	return response, context.Cause(ctx)
}

func peek(body *bufio.Reader) []byte {
	start, _ := body.Peek(sniffLength) // a fault shows again when the body is read
	return start
}
