// Package scratch makes temporary folders that a later run clears away if this one is killed.
package scratch

import (
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"
)

const (
	prefix   = "yoink-"
	lockName = "yoink.lock"
)

// A Dir is a temporary folder that only its owner can read. A lock in it shows that its process is alive.
type Dir struct {
	Path string
	lock *flock.Flock
}

// New removes the folders of dead runs, and makes one.
func New() (*Dir, error) { return newIn(os.TempDir()) }

// longestSocketParent leaves room for our folder and Chromium's, within the 108 bytes of a socket's path.
const longestSocketParent = 40

// NewForSockets is New for a folder that must have a short path. Under a long TMPDIR it is made in /tmp.
func NewForSockets() (*Dir, error) {
	if runtime.GOOS == "linux" && len(os.TempDir()) > longestSocketParent {
		if dir, err := newIn("/tmp"); err == nil {
			return dir, nil
		}
	}
	return New()
}

func newIn(parent string) (*Dir, error) {
	sweep(parent)
	path, err := os.MkdirTemp(parent, prefix)
	if err != nil {
		return nil, err
	}
	dir := &Dir{Path: path, lock: flock.New(filepath.Join(path, lockName))}
	if err := dir.lock.Lock(); err != nil {
		dir.Remove()
		return nil, err
	}
	return dir, nil
}

// Remove deletes the folder. What it can't delete is left for the next run's sweep.
func (d *Dir) Remove() {
	_ = d.lock.Close()
	// A process that has just been killed may still be writing.
	for tries := 0; os.RemoveAll(d.Path) != nil && tries < 40; tries++ {
		time.Sleep(50 * time.Millisecond)
	}
}

// Keep leaves the folder for the user. No later run removes it.
func (d *Dir) Keep() {
	// Windows removes no file that is open. Elsewhere, removing it first leaves a sweep no moment to take it.
	_ = os.Remove(d.lock.Path())
	_ = d.lock.Close()
	_ = os.Remove(d.lock.Path())
}

func sweep(parent string) {
	locks, _ := filepath.Glob(filepath.Join(parent, prefix+"*", lockName))
	for _, path := range locks {
		// A new lock file may not have been locked yet.
		if info, err := os.Lstat(path); err != nil || time.Since(info.ModTime()) < time.Second {
			continue
		}
		lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
		if free, _ := lock.TryLock(); free {
			_ = lock.Close()
			_ = os.RemoveAll(filepath.Dir(path))
		}
	}
}
