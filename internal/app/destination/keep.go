package destination

import (
	"io"
	"os"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/app/output"
)

// A keptFile keeps its old content until there is something to put in its place.
type keptFile struct {
	file   *os.File
	out    io.Writer
	hasOld bool
}

func (f *keptFile) Write(text []byte) (int, error) {
	if err := f.dropOld(); err != nil {
		return 0, err
	}
	return f.out.Write(text)
}

func (f *keptFile) dropOld() error {
	if !f.hasOld {
		return nil
	}
	f.hasOld = false
	return f.file.Truncate(0)
}

// A recordCounter tells a run that failed with nothing from one that has some pages.
type recordCounter struct {
	output.RecordWriter
	count int
}

func (c *recordCounter) Write(record *crawl.Record) error {
	c.count++
	return c.RecordWriter.Write(record)
}

// A redirectable is a writer that can be pointed elsewhere after it has been handed out.
type redirectable struct{ io.Writer }

// hasOld reports whether the destination is a file with content, or an object that may have some.
func (d *Destination) hasOld() bool {
	info, err := os.Stat(d.path)
	return d.object != nil || d.stdout == nil && err == nil && info.Mode().IsRegular() && info.Size() > 0
}
