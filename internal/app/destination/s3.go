package destination

import (
	"context"
	"errors"
	"log/slog"
	"slices"

	"github.com/yoink-browser/yoink/internal/app/usage"
	"github.com/yoink-browser/yoink/internal/s3"
)

// openS3 finds out now whether the store will take the output.
func (d *Destination) openS3(ctx context.Context, flag string, inputs []string) (err error) {
	if slices.Contains(inputs, d.path) {
		return usage.Errorf("%s %s would write over an object that this run reads: name another", flag, d.path)
	}
	if d.isFolder {
		if d.folder, err = s3.OpenFolder(ctx, d.path, d.log); err == nil {
			err = d.folder.CheckReplaceable(ctx, indexName)
		}
	} else if d.object, err = s3.Open(ctx, d.path, d.log); err == nil {
		err = d.object.CheckWritable(ctx)
	}
	if err != nil && !errors.Is(err, s3.ErrUnavailable) {
		return usage.Errorf("%s %w", flag, err)
	}
	return err
}

// writeObject publishes what use has written, also after a stop, unless that would put a broken run in place of a whole one.
func (d *Destination) writeObject(ctx context.Context, use func(*sink) error) error {
	w, err := d.object.NewSoleWriter(ctx)
	if err != nil {
		return err
	}
	out := &sink{out: w}
	err = use(out)
	lasting := context.WithoutCancel(ctx)
	switch {
	case !out.isBroken:
		return errors.Join(err, logIfStopped(ctx, d.log, w.Close(lasting)))
	case !out.isCut && !out.isEmpty && !d.hasOld(ctx):
		return errors.Join(err, logIfStopped(ctx, d.log, w.CloseProvisionally(lasting)))
	}
	defer w.Abort(ctx)
	if out.isEmpty {
		d.warnKept("")
		return err
	}
	partial, copyErr := s3.Open(lasting, d.path+partialSuffix, d.log)
	if copyErr == nil {
		copyErr = w.CopyTo(lasting, partial)
	}
	if copyErr != nil {
		d.warnKept("")
	} else {
		d.warnKept(partial.String())
	}
	return errors.Join(err, logIfStopped(ctx, d.log, copyErr))
}

// logIfStopped tells where a local copy is, since the error of an interrupted command is not shown.
func logIfStopped(ctx context.Context, log *slog.Logger, err error) error {
	if err != nil && ctx.Err() != nil {
		log.Error(err.Error())
	}
	return err
}
