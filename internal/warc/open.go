package warc

import (
	"archive/zip"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

// mostUnpacked limits what has to be unpacked to a temporary file, as a multiple of the archive's size and beyond 64 MiB.
const mostUnpacked = 100

// Files are the WARC files of one archive.
type Files struct {
	WARCs []*io.SectionReader

	opened []*os.File
	// dir takes what has to be unpacked, for which there are room bytes left.
	dir  string
	room int64
}

// Open opens a WARC, gzipped or not, or a WACZ. It knows them by their first bytes. dir is a temporary folder.
func Open(path, dir string) (*Files, error) {
	f := &Files{dir: dir}
	if err := f.open(path); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

func (f *Files) open(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	f.opened = append(f.opened, file)
	info, err := file.Stat()
	if err != nil {
		return err
	}
	whole, start := io.NewSectionReader(file, 0, info.Size()), make([]byte, 5)
	f.room = mostUnpacked*info.Size() + 64<<20
	_, _ = whole.ReadAt(start, 0) // a file that is too short is no archive
	switch {
	case strings.HasPrefix(string(start), "PK"):
		return f.addPackage(whole)
	case isGzip(start) || string(start) == "WARC/":
		return f.add(whole)
	}
	return errors.New("it is neither a WARC nor a WACZ file")
}

func (f *Files) addPackage(file *io.SectionReader) error {
	wacz, err := zip.NewReader(file, file.Size())
	if err != nil {
		return fmt.Errorf("it is a damaged WACZ file: %w", err)
	}
	for _, entry := range wacz.File {
		if !strings.HasPrefix(entry.Name, "archive/") || !strings.Contains(entry.Name, ".warc") {
			continue
		}
		section, err := f.sectionOf(file, entry)
		if err == nil {
			err = f.add(section)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", entry.Name, err)
		}
	}
	if len(f.WARCs) == 0 {
		return errors.New("it is a zip file with no WARC in its archive folder")
	}
	return nil
}

func (f *Files) sectionOf(file *io.SectionReader, entry *zip.File) (*io.SectionReader, error) {
	if entry.Method == zip.Store {
		offset, err := entry.DataOffset()
		return io.NewSectionReader(file, offset, int64(min(entry.CompressedSize64, uint64(file.Size())))), err
	}
	content, err := entry.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return f.unpack(content)
}

func (f *Files) add(file *io.SectionReader) error {
	first, err := ReadAt(file, 0)
	// Any other fault shows when the file is scanned.
	if err == nil && errors.Is(first.finish(), errOneMember) {
		content, err := gzip.NewReader(io.NewSectionReader(file, 0, file.Size()))
		if err != nil {
			return err
		}
		if file, err = f.unpack(content); err != nil {
			return err
		}
	}
	f.WARCs = append(f.WARCs, file)
	return nil
}

func (f *Files) unpack(content io.Reader) (*io.SectionReader, error) {
	file, err := os.CreateTemp(f.dir, "unpacked")
	if err != nil {
		return nil, err
	}
	f.opened = append(f.opened, file)
	size, err := io.Copy(file, io.LimitReader(content, f.room+1))
	if err != nil {
		return nil, fmt.Errorf("it can't be unpacked: %w", err)
	}
	f.room -= size
	if f.room < 0 {
		return nil, fmt.Errorf("it unpacks to more than the limit of %d times its size", mostUnpacked)
	}
	return io.NewSectionReader(file, 0, size), nil
}

// Close closes the files.
func (f *Files) Close() {
	for _, file := range f.opened {
		_ = file.Close() // none was written for keeping
	}
}
