package output

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// indexEntry finds the file that a line of llms.txt names. Brackets in the title are escaped.
var indexEntry = regexp.MustCompile(`^- \[(?:\\.|[^\]\\])*\]\((\S+?\.md)\)(?:: |\n?$)`)

// writeIndex lists the files that are left, and in an update those that this run has not settled, since they stay.
func (f *markdownFolder) writeIndex() error {
	file, err := os.Create(filepath.Join(f.spool.Path, indexName))
	if err != nil {
		return err
	}
	defer file.Close()
	out := bufio.NewWriter(file)
	err = copyLines(out, io.NewSectionReader(f.index, 0, math.MaxInt64), func(name string) (bool, error) {
		state, err := f.settled.Get(name)
		return string(state) != removed, err
	})
	if err == nil && (f.updates || f.listedAFailedPage()) {
		err = f.copyOldEntries(out)
	}
	if err := cmp.Or(err, out.Flush()); err != nil {
		return err
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	return f.store.Put(f.ctx, indexName, file)
}

// listedAFailedPage reports whether the last index has a page that has now failed, and whose links were therefore not followed.
func (f *markdownFolder) listedAFailedPage() bool {
	if isEmpty(f.failed) {
		return false
	}
	for page := range Listed(FolderFormat, func(int) (io.ReadCloser, error) { return f.store.Open(f.ctx, indexName) }) {
		if failed, _ := f.failed.Get(page.Name); failed != nil { // a fault shows in the map's next use
			return true
		}
	}
	return false
}

func (f *markdownFolder) copyOldEntries(out io.Writer) error {
	old, err := f.store.Open(f.ctx, indexName)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer old.Close()
	return copyLines(out, old, func(name string) (bool, error) {
		if name == "" {
			return false, nil
		}
		return f.settled.Add(name, nil)
	})
}

// copyLines copies those of an index that are wanted. name is "" for a line that is no entry.
func copyLines(out io.Writer, index io.Reader, wanted func(name string) (bool, error)) error {
	for lines := bufio.NewReader(index); ; {
		line, err := lines.ReadString('\n')
		if err != nil && err != io.EOF {
			return err
		} else if line == "" {
			return nil
		}
		name := ""
		if match := indexEntry.FindStringSubmatch(line); match != nil {
			name = match[1]
		}
		isWanted, err := wanted(name)
		if isWanted && err == nil {
			_, err = io.WriteString(out, strings.TrimSuffix(line, "\n")+"\n")
		}
		if err != nil {
			return err
		}
	}
}
