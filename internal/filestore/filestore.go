// Package filestore keeps the files that a crawl makes. A file is there whole, or not at all.
package filestore

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"

	"github.com/yoink-browser/yoink/internal/s3"
)

// A Store holds files under relative names, with / between their parts. It is safe for concurrent use.
type Store interface {
	// Put replaces a file once content has ended. An error from content leaves the store as it was.
	Put(ctx context.Context, name string, content io.Reader) error
	// Open returns an error that wraps fs.ErrNotExist if there is no such file.
	Open(ctx context.Context, name string) (io.ReadCloser, error)
	// Remove does nothing if there is no such file.
	Remove(ctx context.Context, name string) error
	// Sweep removes what a killed process has left unfinished. No Put may be under way.
	Sweep(ctx context.Context) error
	Close() error
}

// Open returns the store at a location, which is a folder or an s3:// URL. It makes the folder if need be.
func Open(ctx context.Context, location string) (Store, error) {
	if s3.IsURL(location) {
		return s3.OpenFolder(ctx, location, nil)
	}
	if err := os.MkdirAll(location, 0o777); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(location)
	if err != nil {
		return nil, err
	}
	return folder{root}, nil
}

// partialFolder holds files until they are whole.
const partialFolder = ".yoink-partial"

type folder struct{ root *os.Root }

func (f folder) Put(_ context.Context, name string, content io.Reader) error {
	if err := f.root.MkdirAll(partialFolder, 0o777); err != nil {
		return err
	}
	partial := path.Join(partialFolder, rand.Text())
	file, err := f.root.Create(partial)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = f.root.MkdirAll(path.Dir(name), 0o777)
	}
	if err == nil {
		err = f.root.Rename(partial, name)
	}
	if err != nil {
		_ = f.root.Remove(partial) // err says more
	}
	return err
}

func (f folder) Open(_ context.Context, name string) (io.ReadCloser, error) { return f.root.Open(name) }

// Remove also takes the folders that it leaves empty.
func (f folder) Remove(_ context.Context, name string) error {
	if err := f.root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for dir := path.Dir(name); dir != "." && f.root.Remove(dir) == nil; {
		dir = path.Dir(dir)
	}
	return nil
}

func (f folder) Sweep(context.Context) error { return f.root.RemoveAll(partialFolder) }

func (f folder) Close() error {
	_ = f.root.Remove(partialFolder) // it stays while another process has files in it
	return f.root.Close()
}
