// Package postgres is the queue of a crawl on many machines.
package postgres

import (
	"context"
	"errors"
	"log/slog"

	"github.com/yoink-browser/yoink/crawl/internal/queue"
)

// Options are one process's own.
type Options struct {
	// Concurrency is how many tasks the process loads at once.
	Concurrency int
	Logger      *slog.Logger
}

// Open connects to the database at url.
func Open(context.Context, string, Options) (queue.Queue, error) {
	return nil, errors.New("this build has no PostgreSQL queue")
}
