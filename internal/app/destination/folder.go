package destination

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/yoink-browser/yoink/internal/app/output"
	"github.com/yoink-browser/yoink/internal/app/usage"
	"github.com/yoink-browser/yoink/internal/filestore"
	"github.com/yoink-browser/yoink/internal/scratch"
)

const (
	indexName = "llms.txt"
	lockName  = ".yoink-lock"
	// parallelPuts hides the round trip that each object takes.
	parallelPuts = 16
)

type folderWriter func(output.RecordWriter, *ending) error

// writeFolder lends write a folder of Markdown files. One that has an index is not touched until the run has ended well.
func (d *Destination) writeFolder(ctx context.Context, write folderWriter) (err error) {
	store := &indexedFolder{}
	if d.folder != nil {
		if err := d.folder.Watch(ctx, indexName); err != nil {
			return err
		}
		parallel := filestore.NewParallel(&spillingFolder{remote: d.folder, log: d.log}, parallelPuts)
		store.Store, store.wait = parallel, parallel.Wait
	} else {
		if err := os.MkdirAll(d.path, 0o777); err != nil {
			return usage.Errorf("-o: %w", err)
		}
		unlock, err := d.lock(filepath.Join(d.path, lockName))
		if err != nil {
			return err
		}
		defer unlock()
		if err := filestore.FinishUpdate(d.path, indexName); err != nil {
			return err
		}
		if store.Store, err = filestore.Open(ctx, d.path); err != nil {
			return usage.Errorf("-o: %w", err)
		}
	}
	// The pages in hand are still written after a stop.
	lasting := context.WithoutCancel(ctx)
	if d.hasOld(ctx) {
		err = d.updateFolder(lasting, store, write)
	} else {
		err = write(output.NewMarkdownFolder(lasting, store, d.KeepFragments), new(ending))
	}
	if closeErr := store.Close(); !errors.Is(err, closeErr) {
		return errors.Join(err, logIfStopped(ctx, d.log, closeErr))
	}
	return err
}

func (d *Destination) updateFolder(ctx context.Context, store filestore.Store, write folderWriter) error {
	path, dispose, err := d.makePartialFolder()
	if err != nil {
		return err
	}
	staged, err := filestore.NewStaged(ctx, store, path)
	if err != nil {
		dispose(false)
		return err
	}
	var end ending
	err = write(output.NewMarkdownFolder(ctx, staged, d.KeepFragments), &end)
	if !end.isBroken {
		if err = d.apply(ctx, staged); err != nil {
			err = fmt.Errorf("%w. The files that are not yet in place are in %s", err, path)
		}
	}
	keep := err != nil && !end.isEmpty && staged.HasFilesBesides(indexName)
	err = cmp.Or(err, staged.Close())
	dispose(keep)
	if end.isBroken && keep {
		d.warnKept(path)
	} else if end.isBroken {
		d.warnKept("")
	}
	return err
}

func (d *Destination) apply(ctx context.Context, staged *filestore.Staged) error {
	if d.folder == nil {
		return staged.ApplyAtOnce(ctx, d.path, indexName)
	}
	if err := d.folder.CheckWatched(ctx); err != nil {
		return err
	}
	return staged.Apply(ctx, indexName)
}

// makePartialFolder makes one beside the output, or else a temporary one. dispose removes it, unless it is to be kept.
func (d *Destination) makePartialFolder() (path string, dispose func(keep bool), err error) {
	path, err = filepath.Abs(d.path)
	path += partialSuffix
	if d.folder == nil && err == nil && os.RemoveAll(path) == nil && os.Mkdir(path, 0o700) == nil {
		return path, func(keep bool) {
			if !keep {
				_ = os.RemoveAll(path) // the next run tries again
			}
		}, nil
	}
	dir, err := scratch.New()
	if err != nil {
		return "", nil, err
	}
	return dir.Path, func(keep bool) { keepOrRemove(dir, keep) }, nil
}

// An indexedFolder stores its index only after every file that the index lists.
type indexedFolder struct {
	filestore.Store
	// wait is nil on disk, where no Put is ever under way.
	wait func() error
}

func (f *indexedFolder) Put(ctx context.Context, name string, content io.Reader) error {
	if name == indexName && f.wait != nil {
		if err := f.wait(); err != nil {
			return err
		}
	}
	return f.Store.Put(ctx, name, content)
}
