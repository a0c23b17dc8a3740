// Package warc reads and writes web archives: WARC files, and the WACZ packages that hold them.
package warc

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/textproto"
	"strconv"
	"strings"
	"time"
)

// The limits on one record.
const (
	mostHeaderBytes = 64 << 10
	MostRecordBytes = 4 << 30
)

// errOneMember means that the whole file was gzipped at once, so that its records have no offsets.
var errOneMember = errors.New("several records share one gzip member")

// A Record is one of a WARC file. Its Block can be read until the next record is.
type Record struct {
	Header textproto.MIMEHeader
	Block  *bufio.Reader
	// Offset is where it starts in the file.
	Offset int64

	content *io.LimitedReader
	// rest is what follows the content, up to the end of the gzip member if there is one.
	rest     *bufio.Reader
	isMember bool
}

// Type returns the kind of record, such as response.
func (r *Record) Type() string { return r.Header.Get("WARC-Type") }

// URL returns the address that it is about. WARC 1.0 allows angle brackets around that.
func (r *Record) URL() string { return strings.Trim(r.Header.Get("WARC-Target-URI"), "<>") }

// Time returns when it was captured, or the zero time.
func (r *Record) Time() time.Time {
	captured, _ := time.Parse(time.RFC3339, r.Header.Get("WARC-Date"))
	return captured
}

// A DamageError says where a file stops being a WARC. All before that offset is whole.
type DamageError struct {
	Offset int64
	Err    error
}

func (e *DamageError) Error() string {
	if errors.Is(e.Err, io.ErrUnexpectedEOF) || errors.Is(e.Err, io.EOF) {
		return fmt.Sprintf("it is cut short in the record at byte %d", e.Offset)
	}
	return fmt.Sprintf("the record at byte %d can't be read: %v", e.Offset, e.Err)
}

func (e *DamageError) Unwrap() error { return e.Err }

// A reader keeps its buffers from record to record.
type reader struct {
	file     *io.SectionReader
	raw      *bufio.Reader
	unzipper gzip.Reader
	unzipped *bufio.Reader
}

func newReader(file *io.SectionReader, offset int64) *reader {
	own := io.NewSectionReader(file, 0, file.Size())
	_, _ = own.Seek(offset, io.SeekStart) // an offset past the end fails the read
	return &reader{file: own, raw: bufio.NewReader(own), unzipped: bufio.NewReader(nil)}
}

func (r *reader) offset() int64 {
	position, _ := r.file.Seek(0, io.SeekCurrent) // it moves nothing
	return position - int64(r.raw.Buffered())
}

func isGzip(start []byte) bool { return bytes.HasPrefix(start, []byte{0x1f, 0x8b}) }

func (r *reader) next() (*Record, error) {
	record := &Record{Offset: r.offset(), rest: r.raw}
	if start, _ := r.raw.Peek(2); isGzip(start) {
		if err := r.unzipper.Reset(r.raw); err != nil {
			return nil, err
		}
		r.unzipper.Multistream(false)
		r.unzipped.Reset(&r.unzipper)
		record.rest, record.isMember = r.unzipped, true
	}
	switch start, err := record.rest.Peek(5); {
	case err != nil && (strings.HasPrefix("WARC/", string(start)) || string(start) == "\x1f"):
		return nil, err
	case string(start) != "WARC/":
		return nil, errors.New("no WARC record starts there")
	}
	head, err := ReadHead(record.rest)
	if err != nil {
		return nil, err
	}
	_, fields, _ := bytes.Cut(head, []byte("\n"))
	if record.Header, err = textproto.NewReader(bufio.NewReaderSize(bytes.NewReader(fields), len(fields))).ReadMIMEHeader(); err != nil {
		return nil, err
	}
	length, err := strconv.ParseInt(record.Header.Get("Content-Length"), 10, 64)
	if err != nil || length < 0 || length > MostRecordBytes {
		return nil, fmt.Errorf("its Content-Length is not a number up to the limit of %d GiB", MostRecordBytes>>30)
	}
	record.content = &io.LimitedReader{R: record.rest, N: length}
	record.Block = bufio.NewReader(record.content)
	return record, nil
}

// ReadHead reads lines up to an empty one, as the header of a record or of an HTTP message has them.
func ReadHead(r *bufio.Reader) (head []byte, err error) {
	for !bytes.HasSuffix(head, []byte("\n\r\n")) && !bytes.HasSuffix(head, []byte("\n\n")) {
		part, err := r.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return nil, err
		}
		head = append(head, part...)
		if len(head) > mostHeaderBytes {
			return nil, fmt.Errorf("its header is past the limit of %d KiB", mostHeaderBytes>>10)
		}
	}
	return head, nil
}

// finish reads the rest of the record, which checks its length and its gzip member's sum.
func (r *Record) finish() error {
	if _, err := io.Copy(io.Discard, r.content); err != nil {
		return err
	}
	if r.content.N > 0 {
		return io.ErrUnexpectedEOF
	}
	for range mostHeaderBytes {
		next, err := r.rest.ReadByte()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case next == '\r' || next == '\n':
		case r.isMember:
			return errOneMember
		default:
			return r.rest.UnreadByte()
		}
	}
	return errors.New("empty lines follow it without end")
}

// Scan calls read with each record, and then whole with its size in the file once it has proved whole. Either may be nil.
func Scan(file *io.SectionReader, read func(*Record) error, whole func(record *Record, size int64) error) error {
	for r := newReader(file, 0); r.offset() < file.Size(); {
		start := r.offset()
		record, err := r.next()
		if err != nil {
			return &DamageError{start, err}
		}
		if read != nil {
			if err := read(record); err != nil {
				return err
			}
		}
		if err := record.finish(); err != nil {
			return &DamageError{start, err}
		}
		if whole != nil {
			if err := whole(record, r.offset()-start); err != nil {
				return err
			}
		}
	}
	return nil
}

// ReadAt returns the record at an offset that Scan has given.
func ReadAt(file *io.SectionReader, offset int64) (*Record, error) {
	return newReader(file, offset).next()
}
