// Package mirror keeps a SQLite checkpoint in S3. The crawl works on a local file, and copies of it are uploaded.
package mirror

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/yoink-browser/yoink/internal/engine/store"
	"github.com/yoink-browser/yoink/internal/engine/store/sqlite"
	"github.com/yoink-browser/yoink/internal/s3"
	"github.com/yoink-browser/yoink/internal/scratch"
)

// A Queue is a local checkpoint with a copy in S3. Close must overlap no other call.
type Queue struct {
	*sqlite.Queue
	// BeforeUpload, unless it is nil, saves what the checkpoint's records depend on. It may be set before the first Save.
	BeforeUpload func(context.Context) error
	object       *s3.Owned
	dir          *scratch.Dir
	log          *slog.Logger

	// amendments counts the calls of Amend.
	amendments atomic.Int64
	saving     sync.Mutex
	// amendmentsSaved is how many of them the store has.
	amendmentsSaved int64
	// unsaved is set if the last Save failed, so that the local file is the only one with all the work.
	unsaved bool
}

// Open fetches the checkpoint, if there is one. It writes nothing to the store.
func Open(ctx context.Context, url string, log *slog.Logger) (*Queue, error) {
	object, err := s3.Open(ctx, url, log)
	if err != nil {
		return nil, err
	}
	if err := object.CheckWritable(ctx); err != nil {
		return nil, err
	}
	q := &Queue{log: log}
	if q.dir, err = scratch.New(); err != nil {
		return nil, err
	}
	if q.object, err = object.Own(ctx, q.path()); err == nil {
		q.Queue, err = sqlite.Open(ctx, q.path())
	}
	if err != nil {
		q.dir.Remove()
		return nil, s3.NameCopy(err, q.path(), url)
	}
	return q, nil
}

func (q *Queue) path() string { return filepath.Join(q.dir.Path, "checkpoint.db") }

// Save uploads the checkpoint as it is now.
func (q *Queue) Save(ctx context.Context) error {
	q.saving.Lock()
	defer q.saving.Unlock()
	return q.save(ctx)
}

// Amend returns once the change is in S3. Those that come during one upload share the next.
func (q *Queue) Amend(ctx context.Context, task *store.Task, request []byte) error {
	if err := q.Queue.Amend(ctx, task, request); err != nil {
		return err
	}
	number := q.amendments.Add(1)
	q.saving.Lock()
	defer q.saving.Unlock()
	if q.amendmentsSaved >= number {
		return nil
	}
	return q.save(ctx)
}

func (q *Queue) save(ctx context.Context) error {
	amendments := q.amendments.Load()
	snapshot := filepath.Join(q.dir.Path, "snapshot.db")
	defer func() { _ = os.Remove(snapshot) }()
	err := q.Snapshot(ctx, snapshot)
	if err == nil && q.BeforeUpload != nil {
		err = q.BeforeUpload(ctx)
	}
	if err == nil {
		err = q.object.Replace(ctx, snapshot)
	}
	if err == nil {
		q.amendmentsSaved = amendments
	}
	if q.unsaved = err != nil && ctx.Err() == nil; q.unsaved {
		return fmt.Errorf("the checkpoint was not saved: %w. The local copy is %s", err, q.path())
	}
	return err
}

// Keep saves the checkpoint after each interval, until ctx ends or another run has taken it over.
// Any other failure leaves the crawl to go on, since the next upload makes up for it.
func (q *Queue) Keep(ctx context.Context, interval time.Duration) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(interval):
		}
		if err := q.Save(ctx); errors.Is(err, s3.ErrConflict) {
			return err
		} else if err != nil && ctx.Err() == nil {
			q.log.Warn(err.Error())
		}
	}
}

// Close removes the local file, unless it has work that the store lacks.
func (q *Queue) Close() error {
	err := q.Queue.Close()
	if q.unsaved {
		q.dir.Keep()
	} else {
		q.dir.Remove()
	}
	return err
}
