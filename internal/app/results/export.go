// Package results reads back what a crawl has stored, for the export and stats commands.
package results

import (
	"context"
	"iter"
	"strings"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/app/flagnames"
	"github.com/yoink-browser/yoink/internal/app/output"
)

// IsDatabaseURL reports whether a checkpoint is in PostgreSQL, and not in a file.
func IsDatabaseURL(checkpoint string) bool {
	return strings.HasPrefix(checkpoint, "postgres://") || strings.HasPrefix(checkpoint, "postgresql://")
}

// An Output lends Export its writer, and finishes the format afterwards.
type Output interface {
	WriteRecords(ctx context.Context, use func(output.RecordWriter) error) error
}

// Export writes a checkpoint's records. It leaves out untouched if the checkpoint can't be opened.
func Export(ctx context.Context, source, name string, out Output) error {
	checkpoint, err := crawl.OpenNamedCheckpoint(ctx, source, name)
	if err != nil {
		return err
	}
	defer checkpoint.Close()
	return out.WriteRecords(ctx, func(w output.RecordWriter) error {
		for record, err := range records(ctx, checkpoint) {
			if err == nil {
				err = w.Write(record)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// records yields a checkpoint's records as the command shows them.
func records(ctx context.Context, checkpoint *crawl.Checkpoint) iter.Seq2[*crawl.Record, error] {
	return func(yield func(*crawl.Record, error) bool) {
		for record, err := range checkpoint.Records(ctx) {
			if !yield(flagnames.TranslateRecord(record), err) {
				return
			}
		}
	}
}
