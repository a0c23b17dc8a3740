package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The go command caches a pass until a file that a test looked at changes, and it doesn't see what subprocesses read.
// Without this, the package would go on passing however the command or the apps changed.
func TestSourcesKeyTheTestCache(t *testing.T) {
	root := checkout.Path(".")
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == root:
			return err
		case entry.IsDir() && (entry.Name() == "node_modules" || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		}
		_, err = os.Lstat(path)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
