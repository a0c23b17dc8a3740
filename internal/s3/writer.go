package s3

import (
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"sync"
	"sync/atomic"

	"github.com/yoink-browser/yoink/internal/scratch"
)

// A Writer writes an object, which appears at Close. Parts are sent as they fill, and Write never waits for the store.
type Writer struct {
	upload
	dir  *scratch.Dir
	file *os.File
	size atomic.Int64
	// writeErr keeps a file with a gap from being published.
	writeErr error

	grown       chan struct{}
	stopSending context.CancelFunc
	sending     sync.WaitGroup
}

// NewWriter starts an object. The caller must call Close or Abort.
func (o *Object) NewWriter(ctx context.Context) (*Writer, error) { return o.newWriter(ctx, nil) }

// NewSoleWriter is NewWriter, but Close fails with ErrConflict if another run has written the object meanwhile.
func (o *Object) NewSoleWriter(ctx context.Context) (*Writer, error) {
	rivals, err := o.watch(ctx)
	if err != nil {
		return nil, err
	}
	return o.newWriter(ctx, rivals)
}

// CloseProvisionally is Close for a part of a result, which a run that has already begun may replace with the whole.
func (w *Writer) CloseProvisionally(ctx context.Context) error {
	w.stopSending()
	w.sending.Wait()
	// Metadata goes with an upload's start.
	w.abort(ctx)
	w.id, w.parts, w.metadata = nil, nil, map[string]string{writerKey: provisional}
	return w.Close(ctx)
}

func (o *Object) newWriter(ctx context.Context, rivals *watch) (*Writer, error) {
	dir, err := scratch.New()
	if err != nil {
		return nil, err
	}
	file, err := os.Create(localPath(dir, o.key))
	if err != nil {
		dir.Remove()
		return nil, err
	}
	o.localCopy = file.Name()
	w := &Writer{upload: upload{Object: o, source: file, rivals: rivals}, dir: dir, file: file, grown: make(chan struct{}, 1)}
	if rivals != nil {
		w.metadata = map[string]string{writerKey: rivals.run}
	}
	ctx, w.stopSending = context.WithCancel(ctx)
	w.sending.Go(func() { w.sendFullParts(ctx) })
	return w, nil
}

// localPath keeps the key's extension. The rest of a key need not be a valid file name.
func localPath(dir *scratch.Dir, key string) string {
	return filepath.Join(dir.Path, "copy"+plainExtension.FindString(path.Ext(key)))
}

var plainExtension = regexp.MustCompile(`^\.\w{1,16}$`)

func (w *Writer) Write(content []byte) (int, error) {
	n, err := w.file.Write(content)
	if size := w.size.Add(int64(n)); size/w.partSize > (size-int64(n))/w.partSize {
		select {
		case w.grown <- struct{}{}:
		default:
		}
	}
	if err != nil {
		w.writeErr = fmt.Errorf("%s: writing its local copy: %w", w.Object, err)
	}
	return n, w.writeErr
}

func (w *Writer) sendFullParts(ctx context.Context) {
	for {
		select {
		case <-w.grown:
		case <-ctx.Done():
			return
		}
		// What fails now is tried again with the next part, and at the end.
		if err := w.sendParts(ctx, w.size.Load()/w.partSize*w.partSize); err != nil && ctx.Err() == nil && !w.restartIfForgotten(err) {
			w.log.Warn(fmt.Sprintf("%v. The local copy goes on in %s", err, w.file.Name()))
		}
	}
}

// Close publishes the object. If the store fails, the local copy is kept, and the error says where.
func (w *Writer) Close(ctx context.Context) error {
	err := w.publish(ctx)
	if err != nil && w.writeErr == nil {
		w.dir.Keep()
		return fmt.Errorf("%w. The local copy is %s", err, w.file.Name())
	}
	w.dir.Remove()
	return err
}

func (w *Writer) publish(ctx context.Context) error {
	w.stopSending()
	w.sending.Wait()
	defer w.file.Close()
	if w.writeErr != nil {
		w.abort(ctx)
		return w.writeErr
	}
	return w.finish(ctx, w.size.Load())
}

// Abort leaves the store as it was.
func (w *Writer) Abort(ctx context.Context) {
	w.stopSending()
	w.sending.Wait()
	w.abort(ctx)
	_ = w.file.Close() // it is being thrown away
	w.dir.Remove()
}

// CopyTo publishes what has been written as another object.
func (w *Writer) CopyTo(ctx context.Context, other *Object) error {
	if w.writeErr != nil {
		return w.writeErr
	}
	twin, err := other.NewWriter(ctx)
	if err != nil {
		return err
	}
	if _, err := io.Copy(twin, io.NewSectionReader(w.file, 0, w.size.Load())); err != nil {
		twin.Abort(ctx)
		return err
	}
	return twin.Close(ctx)
}
