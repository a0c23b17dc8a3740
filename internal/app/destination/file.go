package destination

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/yoink-browser/yoink/internal/app/console"
	"github.com/yoink-browser/yoink/internal/app/usage"
	"github.com/yoink-browser/yoink/internal/scratch"
)

// writeFile streams to a new file, a pipe or a device. An earlier file is replaced in one step, once the run has ended well.
func (d *Destination) writeFile(ctx context.Context, use func(*sink) error) error {
	path := d.path
	if isDevice(path) {
		return stream(ctx, path, use)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	unlock, err := d.lock(path + "-lock")
	if err != nil {
		return err
	}
	defer unlock()
	if !hasContent(path) {
		return stream(ctx, path, use)
	}
	return d.replace(ctx, path, use)
}

// isDevice also holds for /dev/stdout where that leads to a file, which the shell has open.
func isDevice(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() || strings.HasPrefix(path, "/dev/std") || strings.HasPrefix(path, "/dev/fd/")
}

func stream(ctx context.Context, path string, use func(*sink) error) error {
	file, err := create(ctx, path)
	if err != nil {
		return usage.Errorf("-o: %w", err)
	}
	return errors.Join(use(&sink{out: console.InterruptibleWriter(ctx, file)}), file.Close())
}

func (d *Destination) replace(ctx context.Context, path string, use func(*sink) error) error {
	// A file that may not be written is not to be replaced either.
	old, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return usage.Errorf("-o: %w", err)
	}
	info, err := old.Stat()
	if err := errors.Join(err, old.Close()); err != nil {
		return err
	}
	partial, dispose, err := createPartial(path, info.Mode().Perm())
	if err != nil {
		return err
	}
	out := &sink{out: console.InterruptibleWriter(ctx, partial)}
	err = use(out)
	closeErr := errors.Join(partial.Sync(), partial.Close())
	if !out.isBroken && closeErr == nil {
		closeErr = moveOver(partial.Name(), path)
		dispose(closeErr != nil)
		return closeErr
	}
	dispose(!out.isEmpty)
	if out.isEmpty {
		d.warnKept("")
	} else {
		d.warnKept(partial.Name())
	}
	return cmp.Or(err, closeErr)
}

// createPartial makes a file beside path, or else in a temporary folder. dispose removes it, unless it is to be kept.
func createPartial(path string, mode fs.FileMode) (file *os.File, dispose func(keep bool), err error) {
	name := path + partialSuffix
	// What an earlier run left may be a link, or have another mode.
	_ = os.Remove(name)
	if file, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode); err == nil {
		_ = file.Chmod(mode) // not every file system has modes
		return file, func(keep bool) {
			if !keep {
				_ = os.Remove(name)
			}
		}, nil
	}
	dir, err := scratch.New()
	if err != nil {
		return nil, nil, err
	}
	if file, err = os.Create(filepath.Join(dir.Path, filepath.Base(path))); err != nil {
		dir.Remove()
	}
	return file, func(keep bool) { keepOrRemove(dir, keep) }, err
}

func keepOrRemove(dir *scratch.Dir, keep bool) {
	if keep {
		dir.Keep()
	} else {
		dir.Remove()
	}
}

// moveOver copies where it can't rename, as onto a file that is mounted by itself in a container.
func moveOver(from, to string) error {
	if os.Rename(from, to) == nil {
		return nil
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_TRUNC, 0)
	if err == nil {
		_, err = io.Copy(target, source)
		err = errors.Join(err, target.Close())
	}
	if err != nil {
		return fmt.Errorf("%w. The whole output is in %s", err, from)
	}
	return nil
}

// create stops waiting when ctx ends, since opening a named pipe waits for its reader.
func create(ctx context.Context, path string) (*os.File, error) {
	if info, err := os.Stat(path); err != nil || info.Mode()&os.ModeNamedPipe == 0 {
		return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
	}
	var file *os.File
	opened := make(chan error, 1)
	go func() {
		var err error
		file, err = os.OpenFile(path, os.O_WRONLY, 0)
		opened <- err
	}()
	select {
	case err := <-opened:
		return file, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
