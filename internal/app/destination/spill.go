package destination

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"sync"

	"github.com/yoink-browser/yoink/internal/filestore"
	"github.com/yoink-browser/yoink/internal/s3"
)

// A spillingFolder goes on in a local folder once S3 has failed, so that no page is lost.
type spillingFolder struct {
	remote filestore.Store
	log    *slog.Logger

	mu sync.Mutex
	// local and failure are nil until S3 has failed.
	local   filestore.Store
	failure error
}

func (f *spillingFolder) current() filestore.Store {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.local != nil {
		return f.local
	}
	return f.remote
}

func (f *spillingFolder) Put(ctx context.Context, name string, content io.Reader) error {
	whole, err := io.ReadAll(content)
	if err != nil {
		return err
	}
	failure := f.current().Put(ctx, name, bytes.NewReader(whole))
	if !errors.Is(failure, s3.ErrUnavailable) {
		return failure
	}
	if err := f.spill(ctx, failure); err != nil {
		return errors.Join(failure, err)
	}
	return f.current().Put(ctx, name, bytes.NewReader(whole))
}

// spill opens the local folder, unless another Put has.
func (f *spillingFolder) spill(ctx context.Context, failure error) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.local != nil {
		return nil
	}
	path, err := os.MkdirTemp("", "yoink-pages-")
	if err != nil {
		return err
	}
	if f.local, err = filestore.Open(ctx, path); err != nil {
		return err
	}
	f.failure = fmt.Errorf("%w. The local copy of the files that it lacks is %s", failure, path)
	f.log.Warn(f.failure.Error())
	return nil
}

func (f *spillingFolder) Open(ctx context.Context, name string) (io.ReadCloser, error) {
	return f.current().Open(ctx, name)
}

func (f *spillingFolder) Remove(ctx context.Context, name string) error {
	return f.current().Remove(ctx, name)
}

func (f *spillingFolder) Sweep(ctx context.Context) error { return f.current().Sweep(ctx) }

func (f *spillingFolder) Close() error { return errors.Join(f.failure, f.current().Close()) }
