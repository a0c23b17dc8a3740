package archive

import (
	"bytes"
	"io"
	"os"

	"github.com/yoink-browser/yoink/internal/warc"
)

const (
	mostInMemory = 1 << 20
	// mostBodyBytes leaves room for the head in a record that a replay accepts.
	mostBodyBytes = warc.MostRecordBytes / 2
)

// A spool holds a body in memory, or a large one in a temporary file.
type spool struct {
	dir    string
	memory []byte
	file   *os.File
	size   int64
	err    error
}

// write reports whether the content fits.
func (s *spool) write(content []byte) bool {
	if s.size+int64(len(content)) > mostBodyBytes || s.err != nil {
		return false
	}
	s.memory, s.size = append(s.memory, content...), s.size+int64(len(content))
	if len(s.memory) > mostInMemory {
		s.flush()
	}
	return s.err == nil
}

func (s *spool) flush() {
	if s.file == nil {
		s.file, s.err = os.CreateTemp(s.dir, "body")
	}
	if s.err == nil {
		_, s.err = s.file.Write(s.memory)
	}
	s.memory = s.memory[:0]
}

func (s *spool) content() *io.SectionReader {
	if s.file == nil {
		return io.NewSectionReader(bytes.NewReader(s.memory), 0, int64(len(s.memory)))
	}
	s.flush()
	return io.NewSectionReader(s.file, 0, s.size)
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name()) // its folder goes at the end
	}
}
