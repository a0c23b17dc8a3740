package destination

import (
	"io"
	"os"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/app/output"
)

// A keeper is an output that can be told to leave the last run's in place.
type keeper interface {
	// keepOld drops this run's output, unless the old one is already gone.
	keepOld()
}

// A sink is a file, an object or a stream. A file keeps its old content until there is something to put in its place.
type sink struct {
	out io.Writer
	// file is nil for an object, which can be kept until it is published, and for a stream.
	file          *os.File
	canKeep, kept bool
}

func (s *sink) keepOld() { s.kept = s.canKeep }

func (s *sink) Write(text []byte) (int, error) {
	if s.kept {
		return len(text), nil
	}
	if err := s.dropOld(); err != nil {
		return 0, err
	}
	return s.out.Write(text)
}

func (s *sink) dropOld() error {
	if s.file == nil || !s.canKeep {
		return nil
	}
	s.canKeep = false
	return s.file.Truncate(0)
}

func hasContent(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
}

func (d *Destination) warnKept(path string) {
	d.log.Warn(path + " is left as it was, since this run has no whole result to put there")
}

// A recordCounter tells a run that has nothing from one that has some pages.
type recordCounter struct {
	output.RecordWriter
	count     int
	anyWorked bool
}

func (c *recordCounter) Write(record *crawl.Record) error {
	c.count++
	c.anyWorked = c.anyWorked || record.Worked()
	return c.RecordWriter.Write(record)
}
