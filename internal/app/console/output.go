package console

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// stallLimit is how long an interrupted run waits for its reader to take one more chunk.
	stallLimit = 3 * time.Second
	// chunkSize is the most that a Linux pipe takes whole or not at all.
	chunkSize = 4096
)

// InterruptibleWriter returns a writer that fails once ctx has ended and w has taken nothing for a few seconds.
// So a signal ends a run whose output nobody reads, and a reader that is only slow gets all that was written.
func InterruptibleWriter(ctx context.Context, w io.Writer) io.Writer {
	if file, isFile := w.(*os.File); isFile {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return w // it waits for no reader
		}
	}
	return &interruptibleWriter{ctx: ctx, w: w}
}

type interruptibleWriter struct {
	ctx context.Context
	w   io.Writer
	mu  sync.Mutex
	// stalled is set once a write has been abandoned. That write may still be going on.
	stalled bool
}

func (w *interruptibleWriter) Write(text []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.stalled {
		return 0, context.Cause(w.ctx)
	}
	var written atomic.Int64
	// The write has its own copy, since it may outlast this call.
	own, done := bytes.Clone(text), make(chan error, 1)
	go func() { done <- writeInChunks(w.w, own, &written) }()
	select {
	case err := <-done:
		return int(written.Load()), err
	case <-w.ctx.Done():
	}
	for !w.stalled {
		before := written.Load()
		select {
		case err := <-done:
			return int(written.Load()), err
		case <-time.After(stallLimit):
			w.stalled = written.Load() == before
		}
	}
	return int(written.Load()), context.Cause(w.ctx)
}

// writeInChunks ends each chunk at a line's end where it can, so that an abandoned write cuts only a long line.
func writeInChunks(w io.Writer, text []byte, written *atomic.Int64) error {
	for len(text) > 0 {
		size := len(text)
		if size > chunkSize {
			size = cmp.Or(bytes.LastIndexByte(text[:chunkSize], '\n')+1, chunkSize)
		}
		n, err := w.Write(text[:size])
		if written.Add(int64(n)); err != nil {
			return err
		}
		text = text[size:]
	}
	return nil
}
