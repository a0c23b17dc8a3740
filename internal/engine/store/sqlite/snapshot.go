package sqlite

import (
	"context"
	"errors"
	"os"
)

// Snapshot writes the checkpoint, as it is at one moment, to a file. The crawl goes on meanwhile.
func (q *Queue) Snapshot(ctx context.Context, path string) error {
	// SQLite fills a file that is empty, and keeps its mode.
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		return err
	}
	reader := &Queue{path: q.path}
	err := reader.connect(ctx, "mode=ro&_pragma=synchronous(OFF)")
	if err == nil {
		_, err = reader.conn.ExecContext(ctx, "VACUUM INTO ?", path)
	}
	return errors.Join(err, reader.disconnect())
}
