package results

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"math"
	"os"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/app/flagnames"
	"github.com/yoink-browser/yoink/internal/app/output"
	"github.com/yoink-browser/yoink/internal/app/usage"
	"github.com/yoink-browser/yoink/internal/s3"
)

// sqliteMagic starts every checkpoint file.
const sqliteMagic = "SQLite format 3\x00"

// A Source is a checkpoint or a file of JSON records, open for reading.
type Source struct {
	location string
	// One of checkpoint and file is set.
	checkpoint *crawl.Checkpoint
	file       *os.File
	// removeCopy removes the local copy of an object in S3.
	removeCopy func()
}

// Open takes a path, or an s3:// or postgres:// URL. name chooses a crawl in a database.
func Open(ctx context.Context, location, name string) (_ *Source, err error) {
	s := &Source{location: location, removeCopy: func() {}}
	if IsDatabaseURL(location) {
		s.checkpoint, err = crawl.OpenCheckpoint(ctx, location, name)
		return s, err
	}
	path, done, err := s3.Local(ctx, location)
	if err != nil {
		return nil, err
	}
	if s.removeCopy, err = done, s.openFile(ctx, path, name); err != nil {
		s.Close()
		return nil, s3.NameCopy(err, path, location)
	}
	return s, nil
}

func (s *Source) openFile(ctx context.Context, path, name string) (err error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return usage.Errorf("%s is not a file: this input is read twice, so save it first", path)
	}
	if s.file, err = os.Open(path); err != nil {
		return err
	}
	start := make([]byte, len(sqliteMagic))
	if _, err := io.ReadFull(s.file, start); err != nil || string(start) != sqliteMagic {
		return nil
	}
	// Closing a file drops this process's locks on it, so that comes before SQLite takes any.
	if err, s.file = s.file.Close(), nil; err == nil {
		s.checkpoint, err = crawl.OpenCheckpoint(ctx, path, name)
	}
	return err
}

// Records yields the records as the command shows them, from the first each time.
func (s *Source) Records(ctx context.Context) iter.Seq2[*crawl.Record, error] {
	return func(yield func(*crawl.Record, error) bool) {
		for record, err := range s.stored(ctx) {
			if err != nil && s.file != nil {
				err = fmt.Errorf("%s: %w", s.location, err)
			}
			if !yield(flagnames.TranslateRecord(record), cmp.Or(err, context.Cause(ctx))) {
				return
			}
		}
	}
}

func (s *Source) stored(ctx context.Context) iter.Seq2[*crawl.Record, error] {
	if s.checkpoint != nil {
		return s.checkpoint.Records(ctx)
	}
	return output.ReadRecords(io.NewSectionReader(s.file, 0, math.MaxInt64))
}

// Close closes the file or the connection.
func (s *Source) Close() {
	defer s.removeCopy()
	if s.file != nil {
		_ = s.file.Close() // it was only read
	}
	if s.checkpoint != nil {
		_ = s.checkpoint.Close() // likewise
	}
}
