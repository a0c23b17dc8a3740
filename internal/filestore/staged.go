package filestore

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/yoink-browser/yoink/internal/diskmap"
)

// A Staged is a Store that gathers its changes in a folder, and leaves the target as it is until Apply.
type Staged struct {
	target, stage Store
	// changes has the last thing that was done to each name.
	changes *diskmap.Map
}

const wasPut, wasRemoved = "put", "removed"

// NewStaged keeps the files in the folder at path.
func NewStaged(ctx context.Context, target Store, path string) (*Staged, error) {
	stage, err := Open(ctx, path)
	if err != nil {
		return nil, err
	}
	changes, err := diskmap.New()
	if err != nil {
		return nil, errors.Join(err, stage.Close())
	}
	return &Staged{target, stage, changes}, nil
}

func (s *Staged) Put(ctx context.Context, name string, content io.Reader) error {
	if err := s.stage.Put(ctx, name, content); err != nil {
		return err
	}
	return s.changes.Put(name, []byte(wasPut))
}

func (s *Staged) Open(ctx context.Context, name string) (io.ReadCloser, error) {
	switch change, err := s.changes.Get(name); {
	case err != nil:
		return nil, err
	case change == nil:
		return s.target.Open(ctx, name)
	}
	return s.stage.Open(ctx, name)
}

func (s *Staged) Remove(ctx context.Context, name string) error {
	return cmp.Or(s.stage.Remove(ctx, name), s.changes.Put(name, []byte(wasRemoved)))
}

func (s *Staged) Sweep(ctx context.Context) error { return s.stage.Sweep(ctx) }

// HasFilesBesides reports whether any other file has been put.
func (s *Staged) HasFilesBesides(besides string) bool {
	for name, err := range s.changes.Keys() {
		change, getErr := s.changes.Get(name)
		// After a fault there may be some.
		if err != nil || getErr != nil || name != besides && string(change) == wasPut {
			return true
		}
	}
	return false
}

// Apply stores the files, then the index, and removes files only after that. So wherever it stops, all that the index lists is there.
func (s *Staged) Apply(ctx context.Context, index string) error {
	move := func(name string) error {
		file, err := s.stage.Open(ctx, name)
		if err != nil {
			return err
		}
		if err := errors.Join(s.target.Put(ctx, name, file), file.Close()); err != nil {
			return err
		}
		// This gives back the room that the copy has taken.
		return s.stage.Remove(ctx, name)
	}
	err := s.each(wasPut, func(name string) error {
		if name == index {
			return nil
		}
		return move(name)
	})
	change, getErr := s.changes.Get(index)
	if err = cmp.Or(err, getErr); err == nil && string(change) == wasPut {
		err = move(index)
	}
	if err != nil {
		return err
	}
	return s.each(wasRemoved, func(name string) error { return s.target.Remove(ctx, name) })
}

func (s *Staged) each(wanted string, do func(name string) error) error {
	for name, err := range s.changes.Keys() {
		change, getErr := s.changes.Get(name)
		if err = cmp.Or(err, getErr); err == nil && string(change) == wanted {
			err = do(name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Close leaves the target open, and the folder as it is.
func (s *Staged) Close() error {
	s.changes.Close()
	return s.stage.Close()
}
