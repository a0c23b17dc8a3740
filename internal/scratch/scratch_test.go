package scratch

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestOnlyTheFoldersOfDeadRunsAreSwept(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	aged := func() *Dir {
		dir, err := New()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(dir.Remove)
		if err := os.Chtimes(filepath.Join(dir.Path, lockName), time.Time{}, time.Now().Add(-time.Hour)); err != nil {
			t.Fatal(err)
		}
		return dir
	}
	alive, dead, foreign := aged(), aged(), filepath.Join(os.TempDir(), prefix+"notes")
	if err := errors.Join(dead.lock.Close(), os.Mkdir(foreign, 0o700)); err != nil {
		t.Fatal(err)
	}
	aged()
	for path, want := range map[string]bool{alive.Path: true, dead.Path: false, foreign: true} {
		if _, err := os.Stat(path); (err == nil) != want {
			t.Errorf("%s: %v; want it there: %v", path, err, want)
		}
	}
}
