package filestore

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// An update of a local folder is first gathered in that folder, where a full disk or a kill harms nothing. One rename then
// makes it due, and all that follows is renames and removals, which the next run can finish.
const (
	dueFolder = ".yoink-update"
	// These are in it. removedList has names that each end in a NUL.
	filesFolder, removedList = "files", "removed"
	// twinSuffix names the folder that stands in for another while that is updated.
	twinSuffix = ".yoink-twin"
)

// ApplyAtOnce is Apply for a target that is the local folder at dir. After an error or a kill, it is unchanged or FinishUpdate has work.
func (s *Staged) ApplyAtOnce(ctx context.Context, dir, index string) error {
	dir, err := realPath(dir)
	if err == nil {
		err = s.makeDue(ctx, dir)
	}
	if err != nil {
		return err
	}
	// Readers get a twin that is already up to date. The folder itself comes back, since a mount or a shell may hold on to it.
	if twin := dir + twinSuffix; makeTwin(dir, twin, index) == nil {
		_ = exchange(dir, twin) // without it, the files change one by one
	}
	return FinishUpdate(dir, index)
}

func realPath(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

func (s *Staged) makeDue(ctx context.Context, dir string) error {
	gathered := filepath.Join(dir, partialFolder, dueFolder)
	defer func() { _ = os.RemoveAll(gathered) }() // the next run tries again
	if err := os.RemoveAll(gathered); err != nil {
		return err
	}
	files, err := Open(ctx, filepath.Join(gathered, filesFolder))
	if err != nil {
		return err
	}
	err = s.each(wasPut, func(name string) error {
		file, err := s.stage.Open(ctx, name)
		if err != nil {
			return err
		}
		return errors.Join(cmp.Or(checkPlace(dir, name), files.Put(ctx, name, file)), file.Close())
	})
	if err := errors.Join(err, files.Close()); err != nil {
		return err
	}
	list, err := os.Create(filepath.Join(gathered, removedList))
	if err != nil {
		return err
	}
	err = s.each(wasRemoved, func(name string) error {
		_, err := list.WriteString(name + "\x00")
		return err
	})
	if err := errors.Join(err, list.Close()); err != nil {
		return err
	}
	return os.Rename(gathered, filepath.Join(dir, dueFolder))
}

// checkPlace does what could keep a file from being renamed into place.
func checkPlace(dir, name string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if info, err := root.Lstat(name); err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder", filepath.Join(dir, name))
	}
	return root.MkdirAll(path.Dir(name), 0o777)
}

// makeTwin makes of links what dir is about to become. It refuses a folder that has other programs' files, which may be in use.
func makeTwin(dir, twin, index string) error {
	err := filepath.WalkDir(dir, func(from string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name, to := entry.Name(), twin+strings.TrimPrefix(from, dir)
		isOwn := name == index || strings.HasSuffix(name, ".md") || strings.Contains(strings.TrimPrefix(from, dir), ".yoink-")
		if !entry.IsDir() && isOwn {
			return os.Link(from, to)
		}
		info, err := entry.Info()
		if err != nil || !entry.IsDir() {
			return cmp.Or(err, errors.ErrUnsupported)
		}
		return os.Mkdir(to, info.Mode().Perm())
	})
	if err == nil {
		err = applyDue(twin, index)
	}
	if err == nil {
		err = os.RemoveAll(filepath.Join(twin, dueFolder))
	}
	if err != nil {
		_ = os.RemoveAll(twin) // FinishUpdate tries again
	}
	return err
}

// FinishUpdate does what is left of an ApplyAtOnce, if anything is. No other process may be writing the folder.
func FinishUpdate(dir, index string) error {
	dir, err := realPath(dir)
	if err != nil {
		return err
	}
	twin := dir + twinSuffix
	switch {
	case exists(filepath.Join(dir, dueFolder)):
		err = applyDue(dir, index)
	// The two have changed places, unless the user has removed the folder since.
	case exists(filepath.Join(twin, dueFolder)) && exists(filepath.Join(dir, index)):
		if err = applyDue(twin, index); err == nil {
			err = exchange(dir, twin)
		}
	}
	if err != nil {
		return fmt.Errorf("the update of %s is left for the next run to finish: %w", dir, err)
	}
	if exists(twin) {
		err = os.RemoveAll(twin)
	}
	return cmp.Or(err, os.RemoveAll(filepath.Join(dir, dueFolder)))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// applyDue moves the files, then the index, and removes files only after that. It may be repeated.
func applyDue(dir, index string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	const files = dueFolder + "/" + filesFolder
	move := func(name string) error {
		return cmp.Or(root.MkdirAll(path.Dir(name), 0o777), root.Rename(path.Join(files, name), name))
	}
	err = fs.WalkDir(root.FS(), files, func(from string, entry fs.DirEntry, err error) error {
		name := strings.TrimPrefix(from, files+"/")
		if err != nil || entry.IsDir() || name == index {
			return unlessMissing(err)
		}
		return move(name)
	})
	if err == nil {
		err = unlessMissing(move(index))
	}
	if err != nil {
		return err
	}
	return removeListed(folder{root})
}

func removeListed(f folder) error {
	list, err := f.root.Open(path.Join(dueFolder, removedList))
	if err != nil {
		return unlessMissing(err)
	}
	defer list.Close()
	for names := bufio.NewReader(list); ; {
		name, err := names.ReadString(0)
		if err == io.EOF {
			return nil
		}
		if err == nil {
			err = f.Remove(context.Background(), strings.TrimSuffix(name, "\x00"))
		}
		if err != nil {
			return err
		}
	}
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
