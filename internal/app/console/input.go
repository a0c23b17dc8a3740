package console

import (
	"context"
	"io"
)

// InterruptibleReader returns a reader that stops waiting for input when ctx ends, so that one Ctrl-C is enough.
func InterruptibleReader(ctx context.Context, source io.Reader) io.Reader {
	return interruptibleReader{ctx, source}
}

type interruptibleReader struct {
	ctx    context.Context
	source io.Reader
}

func (r interruptibleReader) Read(into []byte) (int, error) {
	if r.ctx.Err() != nil {
		return 0, context.Cause(r.ctx)
	}
	var n int
	// The read has its own buffer, since it may outlast this call.
	buffer, done := make([]byte, len(into)), make(chan error, 1)
	go func() {
		var err error
		n, err = r.source.Read(buffer)
		done <- err
	}()
	select {
	case err := <-done:
		return copy(into, buffer[:n]), err
	case <-r.ctx.Done():
		return 0, context.Cause(r.ctx)
	}
}
