package results

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/app/flagnames"
	"github.com/yoink-browser/yoink/internal/app/output"
	"github.com/yoink-browser/yoink/internal/app/report"
	"github.com/yoink-browser/yoink/internal/app/usage"
	"github.com/yoink-browser/yoink/internal/s3"
)

// sqliteMagic starts every checkpoint file.
const sqliteMagic = "SQLite format 3\x00"

// Stats counts the pages of a checkpoint, or of a file of JSON records.
func Stats(ctx context.Context, source, name string) (*report.Stats, error) {
	if IsDatabaseURL(source) {
		return checkpointStats(ctx, source, name)
	}
	path, done, err := s3.Local(ctx, source)
	if err != nil {
		return nil, err
	}
	defer done()
	stats, err := fileStats(ctx, path, name)
	return stats, s3.NameCopy(err, path, source)
}

func fileStats(ctx context.Context, source, name string) (*report.Stats, error) {
	file, err := os.Open(source)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, usage.Errorf("%s is not a file: stats reads its input twice, so save it first", source)
	}
	start := make([]byte, len(sqliteMagic))
	if _, err := io.ReadFull(file, start); err == nil && string(start) == sqliteMagic {
		return checkpointStats(ctx, source, name)
	}
	stats, err := report.Gather(func(yield func(*crawl.Record, error) bool) {
		if _, err := file.Seek(0, io.SeekStart); err != nil {
			yield(nil, err)
			return
		}
		for record, err := range output.ReadRecords(file) {
			if !yield(flagnames.TranslateRecord(record), cmp.Or(err, context.Cause(ctx))) {
				return
			}
		}
	}, nil)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	return stats, nil
}

func checkpointStats(ctx context.Context, source, name string) (*report.Stats, error) {
	checkpoint, err := crawl.OpenNamedCheckpoint(ctx, source, name)
	if err != nil {
		return nil, err
	}
	defer checkpoint.Close()
	counts, err := checkpoint.Counts(ctx)
	if err != nil {
		return nil, err
	}
	return report.Gather(records(ctx, checkpoint), counts.Dropped)
}
