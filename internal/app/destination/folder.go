package destination

import (
	"context"
	"errors"
	"io"
	"path/filepath"

	"github.com/yoink-browser/yoink/internal/app/output"
	"github.com/yoink-browser/yoink/internal/app/usage"
	"github.com/yoink-browser/yoink/internal/filestore"
)

const (
	indexName = "llms.txt"
	// parallelPuts hides the round trip that each object takes.
	parallelPuts = 16
)

// writeFolder lends write a folder of Markdown files. Of the old output, the index is what can be kept.
func (d *Destination) writeFolder(ctx context.Context, write func(output.RecordWriter, keeper) error) (err error) {
	store := &indexedFolder{destination: d}
	if d.folder != nil {
		parallel := filestore.NewParallel(&spillingFolder{remote: d.folder, log: d.log}, parallelPuts)
		store.Store, store.wait = parallel, parallel.Wait
	} else if store.Store, err = filestore.Open(ctx, d.path); err != nil {
		return usage.Errorf("-o: %w", err)
	}
	// The pages in hand are still written after a stop.
	err = write(output.NewMarkdownFolder(context.WithoutCancel(ctx), store, d.KeepFragments), store)
	if closeErr := store.Close(); !errors.Is(err, closeErr) {
		return errors.Join(err, logIfStopped(ctx, d.log, closeErr))
	}
	return err
}

// An indexedFolder stores its index only after every file that the index lists.
type indexedFolder struct {
	filestore.Store
	destination *Destination
	// wait is nil on disk, where no Put is ever under way.
	wait func() error
	kept bool
}

func (f *indexedFolder) keepOld() {
	f.kept = f.destination.folder != nil || hasContent(filepath.Join(f.destination.path, indexName))
}

func (f *indexedFolder) Put(ctx context.Context, name string, content io.Reader) error {
	if name == indexName && f.kept {
		f.destination.warnKept(indexName)
		return nil
	}
	if name == indexName && f.wait != nil {
		if err := f.wait(); err != nil {
			return err
		}
	}
	return f.Store.Put(ctx, name, content)
}
