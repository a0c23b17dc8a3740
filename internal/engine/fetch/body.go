package fetch

import (
	"compress/gzip"
	"compress/zlib"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/andybalholm/brotli"
)

// A Body is a response on its way, decoded. Its errors are typed, as the Client's are.
type Body struct {
	// Length is the size before decoding, or -1 if it is not known.
	Length int64

	raw      *transfer
	encoding string
	decoded  io.Reader
	err      error
	cancel   context.CancelFunc
}

func (b *Body) Read(into []byte) (n int, _ error) {
	if b.decoded == nil && b.err == nil {
		b.decoded, b.err = decode(b.raw, b.encoding)
	}
	if b.err == nil {
		n, b.err = b.decoded.Read(into)
	}
	switch {
	case b.err == nil || b.err == io.EOF:
		return n, b.err
	case b.raw.fault != nil:
		return n, b.raw.fault
	}
	return n, fmt.Errorf("%w, the server's %q encoding can't be read: %w", ErrNeedsBrowser, b.encoding, b.err)
}

// Close ends the request.
func (b *Body) Close() error {
	defer b.cancel()
	return b.raw.source.Close()
}

func decode(r io.Reader, encoding string) (io.Reader, error) {
	switch strings.ToLower(encoding) {
	case "", "identity":
		return r, nil
	case "gzip", "x-gzip":
		unpacked, err := gzip.NewReader(r)
		if err == nil {
			unpacked.Multistream(false) // a browser ignores what follows the first member
		}
		return unpacked, err
	case "deflate":
		return zlib.NewReader(r)
	case "br":
		return brotli.NewReader(r), nil
	}
	return nil, errors.ErrUnsupported
}

// A transfer remembers a fault of the connection, which a decoder would pass off as its own.
type transfer struct {
	ctx    context.Context
	source io.ReadCloser
	fault  error
}

func (t *transfer) Read(into []byte) (int, error) {
	n, err := t.source.Read(into)
	if err != nil && err != io.EOF {
		t.fault = Explain(t.ctx, err)
	}
	return n, err
}
