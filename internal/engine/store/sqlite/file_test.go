package sqlite

import (
	"bytes"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/internal/engine/store/storetest"
)

func begun(t *testing.T) (*storetest.Driver, string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "crawl.db")
	q, err := Open(t.Context(), path)
	d := storetest.Drive(t, q, err)
	d.Start(-1, 0, "a/1")
	return d, path
}

func TestOnlyOneProcessWorksOnAFileThatOnlyItsOwnerReads(t *testing.T) {
	d, path := begun(t)
	if _, err := Open(t.Context(), path); err == nil || !strings.Contains(err.Error(), "in use") {
		t.Errorf("a second Open gave %v", err)
	}
	d.Finish(d.Next())
	reader, err := OpenToRead(t.Context(), path)
	d.Must(err)
	counts, err := reader.Counts(t.Context())
	d.Must(errors.Join(err, reader.Close()))
	d.Equal("records that a reader sees", counts.Done, 1)
	for _, name := range []string{path, path + "-wal"} {
		if info, err := os.Stat(name); err != nil || info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
			t.Errorf("%s: %v, %v", name, info.Mode(), err)
		}
	}
}

func TestAFileThatCannotBeUsedIsLeftAsItWas(t *testing.T) {
	execute := func(statement string) func(string) error {
		return func(path string) error {
			db, err := sql.Open("sqlite", path)
			if err == nil {
				_, err = db.Exec(statement)
			}
			return errors.Join(err, db.Close())
		}
	}
	for says, spoil := range map[string]func(path string) error{
		"newer yoink-browser": execute("PRAGMA user_version = 99"),
		"another program's":   execute("PRAGMA application_id = 7"),
		"not a checkpoint":    func(path string) error { return os.WriteFile(path, []byte(`{"url": "https://example.com/"}`), 0o600) },
		"damaged":             func(path string) error { return os.Truncate(path, 10_000) },
	} {
		d, path := begun(t)
		d.Must(errors.Join(d.Close(), spoil(path)))
		before, err := os.ReadFile(path)
		d.Must(err)
		if _, err := Open(t.Context(), path); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("err = %v, want %q", err, says)
		}
		after, err := os.ReadFile(path)
		if files, _ := filepath.Glob(path + "*"); err != nil || !bytes.Equal(after, before) || len(files) != 1 {
			t.Errorf("%s: the file has changed, or has company: %v, %v", says, files, err)
		}
	}
}
