package filestore

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var (
	monday  = map[string]string{"llms.txt": "a b c", "a.md": "1", "deep/b.md": "1", "gone/c.md": "1"}
	tuesday = map[string]string{"llms.txt": "a b d", "a.md": "2", "deep/b.md": "1", "new/d.md": "2"}
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// stageTuesday returns a folder that has Monday's files.
func stageTuesday(t *testing.T) (dir string, staged *Staged) {
	dir, err := realPath(t.TempDir())
	check(t, err)
	dir = filepath.Join(dir, "docs")
	target, err := Open(t.Context(), dir)
	check(t, err)
	staged, err = NewStaged(t.Context(), target, t.TempDir())
	check(t, err)
	t.Cleanup(func() { _, _ = staged.Close(), target.Close() })
	for name, text := range monday {
		check(t, target.Put(t.Context(), name, strings.NewReader(text)))
	}
	for _, name := range []string{"a.md", "new/d.md", "llms.txt"} {
		check(t, staged.Put(t.Context(), name, strings.NewReader(tuesday[name])))
	}
	check(t, staged.Remove(t.Context(), "gone/c.md"))
	return dir, staged
}

func wantFiles(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasPrefix(name, dueFolder) {
			text, _ := os.ReadFile(filepath.Join(dir, name))
			got[name] = string(text)
		}
		return err
	}))
	if !maps.Equal(got, want) {
		t.Errorf("the folder has %v, want %v", got, want)
	}
}

func TestAKillAtAnyStageLeavesOneNightAndIsFinished(t *testing.T) {
	t.Parallel()
	for done := 1; done <= 5; done++ {
		dir, staged := stageTuesday(t)
		twin := dir + twinSuffix
		before, err := os.Stat(dir)
		check(t, err)
		for _, stage := range []func() error{
			func() error { return staged.makeDue(t.Context(), dir) }, func() error { return makeTwin(dir, twin, "llms.txt") },
			func() error { return exchange(dir, twin) }, func() error { return applyDue(twin, "llms.txt") },
			func() error { return exchange(dir, twin) },
		}[:done] {
			check(t, stage())
		}
		if done < 3 {
			wantFiles(t, dir, monday)
		} else {
			wantFiles(t, dir, tuesday)
		}
		check(t, FinishUpdate(dir, "llms.txt"))
		wantFiles(t, dir, tuesday)
		if after, _ := os.Stat(dir); !os.SameFile(before, after) || exists(twin) || exists(filepath.Join(dir, dueFolder)) {
			t.Errorf("after stage %d, the folder is another, or something is left", done)
		}
	}
}

func TestAnUpdateThatCannotBeWrittenChangesNothing(t *testing.T) {
	t.Parallel()
	dir, staged := stageTuesday(t)
	check(t, os.MkdirAll(filepath.Join(dir, "new/d.md"), 0o777))
	if err := staged.ApplyAtOnce(t.Context(), dir, "llms.txt"); err == nil {
		t.Error("a file has replaced a folder")
	}
	check(t, FinishUpdate(dir, "llms.txt"))
	wantFiles(t, dir, monday)
}

func TestAnUpdateKeepsOtherFiles(t *testing.T) {
	t.Parallel()
	dir, staged := stageTuesday(t)
	check(t, os.WriteFile(filepath.Join(dir, "job.db"), []byte("mine"), 0o600))
	check(t, staged.ApplyAtOnce(t.Context(), dir, "llms.txt"))
	want := maps.Clone(tuesday)
	want["job.db"] = "mine"
	wantFiles(t, dir, want)
}
