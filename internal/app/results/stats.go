package results

import (
	"context"

	"github.com/yoink-browser/yoink/internal/app/report"
)

// Stats counts the pages of a checkpoint, or of a file of JSON records.
func Stats(ctx context.Context, location, name string) (*report.Stats, error) {
	source, err := Open(ctx, location, name)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	if source.checkpoint == nil {
		return report.Gather(source.Records(ctx), nil)
	}
	counts, err := source.checkpoint.Counts(ctx)
	if err != nil {
		return nil, err
	}
	return report.Gather(source.Records(ctx), counts.Dropped)
}
