package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/yoink-browser/yoink/internal/engine/store"
	"github.com/yoink-browser/yoink/internal/engine/store/mirror"
	"github.com/yoink-browser/yoink/internal/engine/store/postgres"
	"github.com/yoink-browser/yoink/internal/engine/store/sqlite"
	"github.com/yoink-browser/yoink/internal/s3"
	"github.com/yoink-browser/yoink/record"
)

// ErrNoCrawl means that no crawl has begun in a checkpoint.
var ErrNoCrawl = errors.New("the checkpoint holds no crawl")

func isPostgres(checkpoint string) bool {
	return strings.HasPrefix(checkpoint, "postgres://") || strings.HasPrefix(checkpoint, "postgresql://")
}

func checkName(checkpoint, name string) error {
	switch {
	case name == "":
	case !isPostgres(checkpoint):
		return badOption("Name", " tells apart the crawls of one database, so it needs a postgres:// checkpoint: a file holds one crawl")
	case !postgres.ValidName.MatchString(name):
		return badOption("Name", " %.60q is not valid: write up to 48 letters, digits, dots, hyphens and underscores, with a letter or digit first", name)
	}
	return nil
}

func openReader(ctx context.Context, checkpoint, name string) (store.Reader, error) {
	if isPostgres(checkpoint) {
		return postgres.Open(ctx, checkpoint, postgres.Options{Name: name})
	}
	if s3.IsURL(checkpoint) {
		return mirror.OpenToRead(ctx, checkpoint)
	}
	return sqlite.OpenToRead(ctx, checkpoint)
}

func openQueue(ctx context.Context, o Options) (store.Queue, error) {
	if isPostgres(o.Checkpoint) {
		return postgres.Open(ctx, o.Checkpoint, postgres.Options{Name: o.Name, Concurrency: o.Concurrency, Logger: o.Logger})
	}
	if !s3.IsURL(o.Checkpoint) {
		return sqlite.Open(ctx, o.Checkpoint)
	}
	q, err := mirror.Open(ctx, o.Checkpoint, o.Logger)
	if err != nil && !errors.Is(err, s3.ErrUnavailable) {
		return nil, badOption("Checkpoint", " %w", err)
	}
	return q, err
}

// A Checkpoint is a crawl's stored state, open for reading. The crawl may still be running.
type Checkpoint struct {
	reader   store.Reader
	settings settings
}

// OpenCheckpoint opens a file, or a postgres:// or s3:// URL. name is the crawl's Options.Name.
func OpenCheckpoint(ctx context.Context, checkpoint, name string) (*Checkpoint, error) {
	if err := checkName(checkpoint, name); err != nil {
		return nil, err
	}
	reader, err := openReader(ctx, checkpoint, name)
	if err != nil {
		return nil, err
	}
	s, err := storedSettings(ctx, reader)
	if err != nil {
		return nil, errors.Join(err, reader.Close())
	}
	return &Checkpoint{reader, s}, nil
}

func storedSettings(ctx context.Context, reader store.Reader) (settings, error) {
	job, err := reader.Job(ctx)
	if err != nil {
		return settings{}, err
	}
	if job == nil {
		return settings{}, noCrawlError(ctx, reader)
	}
	return readSettings(job)
}

// noCrawlError names the newest of the crawls that the database does hold.
func noCrawlError(ctx context.Context, reader store.Reader) error {
	var names []string
	if database, is := reader.(*postgres.Queue); is {
		crawls, _ := database.Crawls(ctx) // the error is complete without them
		for _, other := range crawls[max(0, len(crawls)-10):] {
			names = append(names, cmp.Or(other.Name, "one with no name"))
		}
	}
	if len(names) == 0 {
		return ErrNoCrawl
	}
	return fmt.Errorf("%w with this Options.Name: it has %s", ErrNoCrawl, strings.Join(names, ", "))
}

// Job returns the crawl's Options.Job.
func (c *Checkpoint) Job() map[string]string { return c.settings.options.Job }

// Records yields every page's record, in the order in which they were written, and then those that are ChangeMissed.
func (c *Checkpoint) Records(ctx context.Context) iter.Seq2[*Record, error] {
	if successor, is := c.reader.(store.Successor); is {
		return withEarlier(ctx, c.ownRecords(ctx), successor)
	}
	return c.ownRecords(ctx)
}

func (c *Checkpoint) ownRecords(ctx context.Context) iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) {
		for stored, err := range c.reader.Records(ctx, 0) {
			var r *Record
			if err == nil {
				r, err = record.Decode(stored.Record)
			}
			if !yield(r, err) || err != nil {
				return
			}
		}
	}
}

// Counts returns the crawl's totals.
func (c *Checkpoint) Counts(ctx context.Context) (Counts, error) { return countsOf(ctx, c.reader) }

// Close closes the file or the connection.
func (c *Checkpoint) Close() error { return c.reader.Close() }
