package s3

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net/http"
	"strings"

	awss3 "github.com/aws/aws-sdk-go-v2/service/s3"
)

// checkName is that of no object. Permissions are tried on it.
const checkName = ".yoink-check"

// A Folder is the objects whose keys start with one prefix. It is a filestore.Store.
type Folder struct {
	prefix *Object
	// index is nil until Watch.
	index *watch
}

// OpenFolder also checks that the folder can be written. log may be nil.
func OpenFolder(ctx context.Context, url string, log *slog.Logger) (*Folder, error) {
	prefix, err := open(ctx, scheme+strings.TrimRight(strings.TrimPrefix(url, scheme), "/")+"/", log)
	if err != nil {
		return nil, err
	}
	f := &Folder{prefix: prefix}
	return f, f.object(checkName).CheckWritable(ctx)
}

// CheckReplaceable finds now whether a run could read an earlier run's index, and remove what that lists.
func (f *Folder) CheckReplaceable(ctx context.Context, index string) error {
	content, err := f.Open(ctx, index)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("%w: a folder needs s3:GetObject and s3:ListBucket", err)
	}
	_ = content.Close() // it is in memory
	if err := f.Remove(ctx, checkName); err != nil {
		return fmt.Errorf("%w: writing over an earlier folder needs s3:DeleteObject", err)
	}
	return nil
}

// Watch has a Put of this name fail with ErrConflict, if another run has written it from now on. It comes before any Put.
func (f *Folder) Watch(ctx context.Context, index string) (err error) {
	f.index, err = f.object(index).watch(ctx)
	return err
}

// CheckWatched returns that error now.
func (f *Folder) CheckWatched(ctx context.Context) (err error) {
	if f.index != nil {
		_, err = f.index.lookForRival(ctx)
	}
	return err
}

func (f *Folder) object(name string) *Object {
	o := *f.prefix
	o.key += name
	return &o
}

// Put replaces an object once content has ended. An error from content leaves the store as it was.
func (f *Folder) Put(ctx context.Context, name string, content io.Reader) error {
	o, rivals := f.object(name), f.index
	if rivals != nil && rivals.key != o.key {
		rivals = nil
	}
	w, err := o.newWriter(ctx, rivals)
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

// Open reads an object whole. Its error wraps fs.ErrNotExist if there is none.
func (f *Folder) Open(ctx context.Context, name string) (io.ReadCloser, error) {
	o, missing := f.object(name), false
	var content []byte
	err := o.retry(ctx, o.maxWait, func(ctx context.Context) error {
		response, err := o.client.GetObject(ctx, &awss3.GetObjectInput{Bucket: &o.bucket, Key: &o.key})
		if missing = statusOf(err) == http.StatusNotFound; err != nil {
			return err
		}
		defer response.Body.Close()
		content, err = io.ReadAll(response.Body)
		return err
	})
	if missing {
		return nil, fs.ErrNotExist
	}
	return io.NopCloser(bytes.NewReader(content)), err
}

// Remove deletes an object, if it is there.
func (f *Folder) Remove(ctx context.Context, name string) error {
	o := f.object(name)
	return o.retry(ctx, o.maxWait, func(ctx context.Context) error {
		_, err := o.client.DeleteObject(ctx, &awss3.DeleteObjectInput{Bucket: &o.bucket, Key: &o.key})
		return err
	})
}

// Sweep has nothing to do: an unfinished upload is no object.
func (f *Folder) Sweep(context.Context) error { return nil }

// Close has nothing to do.
func (f *Folder) Close() error { return nil }
