package s3

import (
	"context"
	"io"
	"log/slog"
	"strings"
)

// A Folder is the objects whose keys start with one prefix. It is a filestore.Store.
type Folder struct{ prefix *Object }

// OpenFolder also checks that the folder can be written. log may be nil.
func OpenFolder(ctx context.Context, url string, log *slog.Logger) (*Folder, error) {
	prefix, err := open(ctx, scheme+strings.TrimRight(strings.TrimPrefix(url, scheme), "/")+"/", log)
	if err != nil {
		return nil, err
	}
	f := &Folder{prefix}
	return f, f.object(".yoink-check").CheckWritable(ctx)
}

func (f *Folder) object(name string) *Object {
	o := *f.prefix
	o.key += name
	return &o
}

// Put replaces an object once content has ended. An error from content leaves the store as it was.
func (f *Folder) Put(ctx context.Context, name string, content io.Reader) error {
	w, err := f.object(name).NewWriter(ctx)
	if err != nil {
		return err
	}
	if _, err := io.Copy(w, content); err != nil {
		w.Abort(ctx)
		return err
	}
	defer w.dir.Remove()
	return w.publish(ctx)
}

// Sweep has nothing to do: an unfinished upload is no object.
func (f *Folder) Sweep(context.Context) error { return nil }

// Close has nothing to do.
func (f *Folder) Close() error { return nil }
