package workspace

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// whenStale calls build unless output exists and was made from source as it is now.
// It holds a lock, because the benchmark and the tests may start together.
func (w Workspace) whenStale(ctx context.Context, name, source, output string, build func() error) (err error) {
	stamp := w.Path(".cache/stamps/" + name)
	if err := os.MkdirAll(filepath.Dir(stamp), 0o755); err != nil {
		return err
	}
	lock := flock.New(stamp + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()

	current, err := digest(source)
	if err != nil {
		return err
	}
	if stamped, err := os.ReadFile(stamp); err == nil && string(stamped) == current {
		if _, err := os.Stat(output); err == nil {
			return nil
		}
	}
	// A build that is cut short must leave no stamp.
	if err := os.RemoveAll(stamp); err != nil {
		return err
	}
	if err := build(); err != nil {
		return err
	}
	return os.WriteFile(stamp, []byte(current), 0o644)
}

// digest sums up a file, or the files of a folder less its node_modules.
func digest(source string) (string, error) {
	var sums []byte
	err := filepath.WalkDir(source, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "node_modules":
			return fs.SkipDir
		case entry.IsDir():
			return nil
		}
		content, err := os.ReadFile(path)
		sums = fmt.Appendf(sums, "%s %x\n", path, sha256.Sum256(content))
		return err
	})
	return fmt.Sprintf("%x", sha256.Sum256(sums)), err
}
