package destination

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/app/output"
	"github.com/yoink-browser/yoink/internal/app/usage"
	"github.com/yoink-browser/yoink/internal/s3"
)

// partialSuffix ends the name under which a run writes beside an earlier output.
const partialSuffix = ".partial"

// An ending says what a run's output is worth.
type ending struct {
	// isBroken keeps an earlier output in place. isCut is set too if the run had records that it did not write.
	isBroken, isCut bool
	// isEmpty is set if a broken run has nothing to leave.
	isEmpty bool
}

func (e *ending) note(err error) {
	if err == nil {
		return
	}
	_, isWhole := errors.AsType[*output.EarlyStop](err)
	e.isBroken, e.isCut = true, e.isCut || !isWhole
	// The output belongs to the run that has taken over the checkpoint.
	e.isEmpty = e.isEmpty || errors.Is(err, crawl.ErrCheckpointTaken)
}

// A sink is a file, an object or a stream.
type sink struct {
	ending
	out     io.Writer
	written int
}

func (s *sink) Write(text []byte) (int, error) {
	s.written += len(text)
	return s.out.Write(text)
}

func hasContent(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
}

// warnKept takes where this run's output is, or "".
func (d *Destination) warnKept(partial string) {
	message := d.path + " is left as it was, since this run has no whole result to put there"
	if partial != "" {
		message += ". What it has is in " + partial
	}
	d.log.Warn(message)
}

// lock refuses an output that another run is writing. Where no lock can be made, as in a folder that is read-only, it does nothing.
func (d *Destination) lock(path string) (unlock func(), err error) {
	lock := flock.New(path)
	switch isMine, err := lock.TryLock(); {
	case err != nil:
		return func() {}, nil //nolint:nilerr // the output may still be writable
	case !isMine:
		return nil, usage.Errorf("%s is being written by another run", d.path)
	}
	return func() {
		// Windows removes no file that is open. Elsewhere, removing it first keeps a newcomer from locking one that is about to go.
		removeErr := os.Remove(path)
		_ = lock.Close()
		if removeErr != nil {
			_ = os.Remove(path)
		}
	}, nil
}

// openOld returns what opens the earlier output, which for a folder is its index.
func (d *Destination) openOld(ctx context.Context) output.Opener {
	ctx = context.WithoutCancel(ctx)
	return func(part int) (io.ReadCloser, error) {
		path := d.path
		switch {
		case d.folder != nil:
			return d.folder.Open(ctx, indexName)
		case d.isFolder:
			path = filepath.Join(path, indexName)
		case part > 0:
			path = d.partPath(part)
		}
		if !s3.IsURL(path) {
			if !hasContent(path) {
				return nil, fs.ErrNotExist
			}
			return os.Open(path)
		}
		object, err := s3.Open(ctx, path, d.log)
		if err != nil {
			return nil, err
		}
		return object.Reader(ctx)
	}
}

// hasOld is true if that can't be found out, since it is the safe answer.
func (d *Destination) hasOld(ctx context.Context) bool {
	old, err := d.openOld(ctx)(0)
	if err == nil {
		_ = old.Close() // it was only opened
	}
	return !errors.Is(err, fs.ErrNotExist)
}
