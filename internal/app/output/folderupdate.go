package output

import (
	"io"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/diskmap"
)

// update takes a record that has a Change, and reports whether its file is to be written.
func (f *markdownFolder) update(r *crawl.Record, name, page string) (write bool, err error) {
	if f.settled == nil {
		if f.settled, err = diskmap.New(); err != nil {
			return false, err
		}
	}
	switch r.Change {
	case crawl.ChangeUnknown:
		return false, nil
	case crawl.ChangeGone:
		err = f.store.Remove(f.ctx, name)
	case crawl.ChangeSame:
		write = !f.holds(name, page)
	default:
		write = true
	}
	if err != nil {
		return false, err
	}
	return write, f.settled.Put(name, nil)
}

// holds reports whether a file is as it would be written. Leaving it alone keeps its time, which tools that sync go by.
func (f *markdownFolder) holds(name, page string) bool {
	file, err := f.store.Open(f.ctx, name)
	if err != nil {
		return false
	}
	defer file.Close()
	old, err := io.ReadAll(io.LimitReader(file, int64(len(page))+1))
	return err == nil && string(old) == page
}
