package archive

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/yoink-browser/yoink/internal/s3"
	"github.com/yoink-browser/yoink/internal/warc"
	"github.com/yoink-browser/yoink/internal/web/identity"
)

const (
	warcEnding, waczEnding = ".warc.gz", ".wacz"
	// partialEnding marks the WARC that is being written, which a resume goes on with.
	partialEnding = ".partial"
	// workerMark starts what sets a worker's part apart.
	workerMark = ".worker-"
)

var errInUse = errors.New("another run is writing it")

// CheckName refuses a location that names no format.
func CheckName(location string) error {
	if endingOf(location) == "" {
		return fmt.Errorf("%s must end in %s or %s", location, warcEnding, waczEnding)
	}
	return nil
}

func endingOf(location string) string {
	for _, ending := range []string{warcEnding, waczEnding} {
		if strings.HasSuffix(strings.ToLower(location), ending) {
			return location[len(location)-len(ending):]
		}
	}
	return ""
}

// A file is an archive on its way to its location. Records go to a local WARC, and that is published at the end.
type file struct {
	Options
	dir, partial string
	lock         *flock.Flock
	local        *os.File
	writer       *warc.Writer
	// upload is set for a location in S3, from the start, so that another run's archive is noticed.
	upload *s3.Writer
	// crawlsLocation is Location less the mark of a worker's part.
	crawlsLocation string
}

func openFile(ctx context.Context, o Options, dir string) (*file, error) {
	f := &file{Options: o, dir: dir, crawlsLocation: o.Location}
	if o.IsWorker {
		ending := endingOf(o.Location)
		f.Location = strings.TrimSuffix(o.Location, ending) + workerMark + strings.ToLower(rand.Text()[:8]) + ending
	}
	if err := f.open(ctx); err != nil {
		f.release()
		return nil, err
	}
	return f, nil
}

// partialOf returns the path of a location's unfinished WARC. One for S3 is kept where it outlasts the process.
func partialOf(location string) string {
	if !s3.IsURL(location) {
		return location + partialEnding
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = os.TempDir()
	}
	folder, name := path.Split(location)
	return filepath.Join(cache, identity.Product, fmt.Sprintf("%.8x", sha256.Sum256([]byte(folder))), name+partialEnding)
}

func (f *file) open(ctx context.Context) (err error) {
	f.partial = partialOf(f.Location)
	if s3.IsURL(f.Location) {
		if err := f.beginUpload(ctx); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(f.partial), 0o700); err != nil {
		return err
	}
	f.lock = flock.New(f.partial + ".lock")
	if locked, err := f.lock.TryLock(); !locked {
		f.lock = nil
		return cmp.Or(err, errInUse)
	}
	flags := os.O_RDWR | os.O_CREATE
	if !f.Resume {
		flags |= os.O_TRUNC
	}
	if f.local, err = os.OpenFile(f.partial, flags, 0o600); err != nil {
		return err
	}
	if f.Resume && !f.IsWorker {
		if err := f.restore(ctx); err != nil {
			return err
		}
	}
	f.writer, err = warc.Append(f.local, f.dir, identity.Product)
	return err
}

func (f *file) beginUpload(ctx context.Context) error {
	object, err := s3.Open(ctx, f.Location, f.Logger)
	if err != nil {
		return err
	}
	if err := object.CheckWritable(ctx); err != nil {
		return err
	}
	f.upload, err = object.NewSoleWriter(context.WithoutCancel(ctx))
	return err
}

// restore brings back what earlier runs have written. Their unfinished WARC has all of it, if there is one.
func (f *file) restore(ctx context.Context) error {
	info, err := f.local.Stat()
	if err != nil {
		return err
	}
	var sources []string
	if s3.IsURL(f.Location) {
		sources = append(sources, f.Location+partialEnding)
	}
	if info.Size() == 0 {
		sources = append(sources, f.Location)
	}
	for _, source := range sources {
		if exists(ctx, source) {
			return f.copyFrom(ctx, source, info.Size())
		}
	}
	return nil
}

// copyFrom replaces the local WARC, in one step, with the one at a location if that is longer.
func (f *file) copyFrom(ctx context.Context, location string, size int64) error {
	path, done, err := s3.Local(ctx, location)
	if err != nil {
		return err
	}
	defer done()
	files, err := warc.Open(path, f.dir)
	if err != nil {
		return err
	}
	defer files.Close()
	if len(files.WARCs) > 1 {
		return errors.New("it has several WARC files, so it is not this crawl's")
	}
	if files.WARCs[0].Size() <= size {
		return nil
	}
	_ = f.local.Close() // it is about to be replaced
	if err := replaceFile(f.partial, copier(files.WARCs[0])); err != nil {
		return err
	}
	f.local, err = os.OpenFile(f.partial, os.O_RDWR, 0)
	return err
}

// save uploads the unfinished WARC, if the location is in S3.
func (f *file) save(ctx context.Context) error {
	if !s3.IsURL(f.Location) {
		return nil
	}
	return f.putPartial(ctx)
}

func (f *file) close(ctx context.Context, endedWell bool) error {
	f.writer.Close()
	defer f.release()
	if !endedWell && !f.Resume && exists(ctx, f.Location) {
		f.Logger.Warn(fmt.Sprintf("the run did not end well, so %s is as it was, and this run's records are in %s", f.Location, f.partial))
		return nil
	}
	if err := f.publish(ctx, endedWell); err != nil {
		return fmt.Errorf("%w. Its records are in %s", err, f.partial)
	}
	return f.publishOrphans(ctx)
}

func (f *file) publish(ctx context.Context, isWhole bool) error {
	written := f.writer.Written()
	write := copier(written)
	if strings.EqualFold(endingOf(f.Location), waczEnding) {
		write = func(w io.Writer) error { return warc.Pack(w, written, identity.Product) }
	} else if !s3.IsURL(f.Location) {
		return cmp.Or(errors.Join(f.local.Sync(), f.local.Close()), os.Rename(f.partial, f.Location))
	}
	if err := f.put(ctx, write, isWhole); err != nil {
		return err
	}
	_ = f.local.Close() // all of it has been read
	return errors.Join(os.Remove(f.partial), f.removeUpload(ctx))
}

// publishOrphans finishes the parts that killed workers have left on this machine, since their pages have records.
func (f *file) publishOrphans(ctx context.Context) error {
	if f.crawlsLocation == "" {
		return nil
	}
	stem := strings.TrimSuffix(f.crawlsLocation, endingOf(f.crawlsLocation)) + workerMark
	dir, prefix := filepath.Split(strings.TrimSuffix(partialOf(stem), partialEnding))
	entries, _ := os.ReadDir(cmp.Or(dir, ".")) // we have just written there
	for _, entry := range entries {
		rest, isPart := strings.CutPrefix(entry.Name(), prefix)
		rest, isPartial := strings.CutSuffix(rest, partialEnding)
		if !isPart || !isPartial {
			continue
		}
		orphan := &file{Options: Options{Location: stem + rest, Resume: true, Logger: f.Logger}, dir: f.dir}
		err := orphan.open(ctx)
		if err == nil {
			err = orphan.close(ctx, true)
		}
		orphan.release()
		if err != nil && !errors.Is(err, errInUse) {
			return err
		}
	}
	return nil
}

func (f *file) release() {
	if f.upload != nil {
		f.upload.Abort(context.Background())
		f.upload = nil
	}
	if f.local != nil {
		_ = f.local.Close() // it may be closed already
	}
	if f.lock != nil {
		_ = os.Remove(f.lock.Path())
		_ = f.lock.Unlock()
		f.lock = nil
	}
}
