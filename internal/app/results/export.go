// Package results reads back what a crawl has stored, for export, stats and --since.
package results

import (
	"context"
	"strings"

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

// Export writes the records of a checkpoint or of a JSON file. It leaves out untouched if that can't be opened.
func Export(ctx context.Context, location, name string, out Output) error {
	source, err := Open(ctx, location, name)
	if err != nil {
		return err
	}
	defer source.Close()
	return out.WriteRecords(ctx, func(w output.RecordWriter) error {
		for record, err := range source.Records(ctx) {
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
