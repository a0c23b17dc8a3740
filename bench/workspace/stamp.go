package workspace

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// whenStale calls build unless output exists and was made from the sources as they are now.
// It holds a lock, because the benchmark and the tests may start together.
func (w Workspace) whenStale(ctx context.Context, name string, sources []string, output string, build func() error) (err error) {
	stamp := w.Path(".cache/stamps/" + name)
	if err := os.MkdirAll(filepath.Dir(stamp), 0o755); err != nil {
		return err
	}
	lock := flock.New(stamp + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()

	current, err := w.digest(sources)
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

// digest sums up files and folders, which are named from the repository's root. It leaves out what tools write there.
func (w Workspace) digest(sources []string) (string, error) {
	var sums []byte
	root := os.DirFS(w.root)
	for _, source := range sources {
		err := fs.WalkDir(root, source, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.IsDir() && (entry.Name() == "node_modules" || strings.HasPrefix(entry.Name(), ".")):
				return fs.SkipDir
			case !entry.Type().IsRegular() || entry.Name() == "next-env.d.ts":
				return nil
			}
			content, err := fs.ReadFile(root, path)
			sums = fmt.Appendf(sums, "%s %x\n", path, sha256.Sum256(content))
			return err
		})
		if err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%x", sha256.Sum256(sums)), nil
}
