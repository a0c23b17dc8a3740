package destination

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"

	"github.com/yoink-browser/yoink/internal/app/usage"
	"github.com/yoink-browser/yoink/internal/filestore"
	"github.com/yoink-browser/yoink/internal/s3"
)

// openS3 finds out now whether the store will take the output.
func (d *Destination) openS3(ctx context.Context, flag string, inputs []string) (err error) {
	if slices.Contains(inputs, d.path) {
		return usage.Errorf("%s %s would write over an object that this run reads: name another", flag, d.path)
	}
	if d.isFolder {
		d.folder, err = s3.OpenFolder(ctx, d.path, d.log)
	} else if d.object, err = s3.Open(ctx, d.path, d.log); err == nil {
		err = d.object.CheckWritable(ctx)
	}
	if err != nil && !errors.Is(err, s3.ErrUnavailable) {
		return usage.Errorf("%s %w", flag, err)
	}
	return err
}

// writeObject publishes what use has written, also after a stop, as a file would have it.
func (d *Destination) writeObject(ctx context.Context, use func(io.Writer) error) error {
	w, err := d.object.NewWriter(ctx)
	if err != nil {
		return err
	}
	// A run that has nothing, or whose checkpoint another has taken over, must not replace a better object.
	if err = use(w); err != nil && w.Size() == 0 || errors.Is(err, s3.ErrConflict) {
		w.Abort(ctx)
		return err
	}
	return errors.Join(err, logIfStopped(ctx, d.log, w.Close(context.WithoutCancel(ctx))))
}

// logIfStopped tells where a local copy is, since the error of an interrupted command is not shown.
func logIfStopped(ctx context.Context, log *slog.Logger, err error) error {
	if err != nil && ctx.Err() != nil {
		log.Error(err.Error())
	}
	return err
}

func (d *Destination) openFolder(ctx context.Context) (filestore.Store, error) {
	if d.folder == nil {
		return filestore.Open(ctx, d.path)
	}
	return &spillingFolder{Store: d.folder, log: d.log}, nil
}

// A spillingFolder goes on in a local folder once S3 has failed, so that no page is lost. It has one caller.
type spillingFolder struct {
	filestore.Store
	log     *slog.Logger
	failure error
}

func (f *spillingFolder) Put(ctx context.Context, name string, content io.Reader) error {
	if f.failure != nil {
		return f.Store.Put(ctx, name, content)
	}
	whole, err := io.ReadAll(content)
	if err != nil {
		return err
	}
	failure := f.Store.Put(ctx, name, bytes.NewReader(whole))
	if !errors.Is(failure, s3.ErrUnavailable) {
		return failure
	}
	path, err := os.MkdirTemp("", "yoink-pages-")
	if err != nil {
		return errors.Join(failure, err)
	}
	local, err := filestore.Open(ctx, path)
	if err != nil {
		return errors.Join(failure, err)
	}
	f.Store, f.failure = local, fmt.Errorf("%w. The local copy of the files that it lacks is %s", failure, path)
	f.log.Warn(f.failure.Error())
	return local.Put(ctx, name, bytes.NewReader(whole))
}

func (f *spillingFolder) Close() error { return errors.Join(f.failure, f.Store.Close()) }
