package warc

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/nlnwa/gowarc/v3"

	"github.com/yoink-browser/yoink/internal/diskmap"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

const dateFormat = "2006-01-02T15:04:05.000Z"

// A Writer appends to a WARC 1.1 file, with one gzip member for each record. Each call's records are in the file
// when it returns, so a killed process leaves at most a torn end. It is safe for concurrent use.
type Writer struct {
	mu     sync.Mutex
	file   *os.File
	size   int64
	zipper *gzip.Writer
	// firsts has the date and address of the first response with each payload.
	firsts *diskmap.Map
	dir    string
	// err is the first failure. The file is then cut back to size, and takes no more.
	err error
}

// Append goes on with a file that may be empty, or have a torn end. dir is a temporary folder.
func Append(file *os.File, dir, software string) (*Writer, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	w := &Writer{file: file, size: info.Size(), dir: dir}
	w.zipper, _ = gzip.NewWriterLevel(nil, gzip.BestSpeed) // the level is valid
	if w.firsts, err = diskmap.New(); err != nil {
		return nil, err
	}
	if err := w.recover(); err != nil {
		w.Close()
		return nil, err
	}
	about := "software: " + software + "\r\nformat: WARC File Format 1.1\r\n"
	if err := w.append(entry{kind: gowarc.Warcinfo, time: time.Now(), contentType: "application/warc-fields", head: about}); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// recover learns the payloads that the file has, and cuts off what a killed run left unfinished.
func (w *Writer) recover() error {
	// An answer whose request is torn would pass for a GET's.
	var end int64
	err := Scan(w.Written(), nil, func(r *Record, size int64) error {
		if r.Type() != "response" && r.Type() != "revisit" && r.Header.Get("Content-Type") != FailureType {
			end = r.Offset + size
		}
		return nil
	})
	if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) && !errors.Is(err, io.EOF) {
		return err
	}
	w.size = end
	if err := w.file.Truncate(end); err != nil {
		return err
	}
	return Exchanges(w.Written(), func(e Exchange) error {
		if e.IsRevisit || e.Truncated || e.Digest == "" {
			return nil
		}
		_, err := w.firsts.Add(e.Digest, firstOf(e.Time, e.URL))
		return err
	}, nil)
}

func firstOf(captured time.Time, url string) []byte {
	return []byte(captured.UTC().Format(dateFormat) + " " + url)
}

// Written returns the records so far.
func (w *Writer) Written() *io.SectionReader {
	w.mu.Lock()
	defer w.mu.Unlock()
	return io.NewSectionReader(w.file, 0, w.size)
}

// Err returns the failure that has ended the writing, or nil.
func (w *Writer) Err() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.err
}

// A Capture is an exchange to write.
type Capture struct {
	URL     string
	Time    time.Time
	Request Request
	// Status is 0 if there was no response. Failure then says why, or is empty if the page gave up on it.
	Status  int
	Failure string
	Header  http.Header
	Body    *io.SectionReader
	// Truncated is one of WARC's reasons why Body is not whole, or empty.
	Truncated string
}

// Write adds an exchange. A body that the file has already becomes a revisit record.
func (w *Writer) Write(c Capture) error {
	parts := weburl.Split(c.URL)
	answer := entry{id: newID(), url: c.URL, time: c.Time, kind: gowarc.Metadata, contentType: FailureType, head: c.Failure}
	request := entry{
		kind: gowarc.Request, url: c.URL, time: c.Time, contentType: "application/http;msgtype=request",
		fields: [][2]string{{gowarc.WarcConcurrentTo, answer.id}},
		head:   headOf(c.Request.Method+" "+parts.Path+parts.Query+" HTTP/1.1\r\nHost: "+parts.Host, c.Request.Header),
		body:   bytes.NewReader(c.Request.Body),
	}
	if c.Status == 0 {
		return w.append(answer, request)
	}
	hash := sha256.New()
	if _, err := io.Copy(hash, io.NewSectionReader(c.Body, 0, c.Body.Size())); err != nil {
		return err
	}
	digest := "sha256:" + hex.EncodeToString(hash.Sum(nil))
	answer.kind, answer.contentType, answer.body = gowarc.Response, "application/http;msgtype=response", c.Body
	answer.head = headOf(fmt.Sprintf("HTTP/1.1 %d %s", c.Status, http.StatusText(c.Status)), c.Header)
	answer.fields = [][2]string{{gowarc.WarcPayloadDigest, digest}}
	if c.Truncated != "" {
		answer.fields = append(answer.fields, [2]string{gowarc.WarcTruncated, c.Truncated})
	}
	if c.Truncated != "" || c.Body.Size() == 0 {
		return w.append(answer, request)
	}
	return w.appendOnce(digest, answer, request)
}

func (w *Writer) appendOnce(digest string, answer, request entry) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	first, err := w.firsts.Get(digest)
	if first == nil && err == nil {
		err = w.firsts.Put(digest, firstOf(answer.time, answer.url))
	}
	if err != nil {
		w.err = err
		return err
	}
	if date, url, repeats := strings.Cut(string(first), " "); repeats {
		answer.kind, answer.body = gowarc.Revisit, nil
		answer.fields = append(answer.fields, [2]string{gowarc.WarcProfile, gowarc.ProfileIdenticalPayloadDigestV1_1},
			[2]string{gowarc.WarcRefersToTargetURI, url}, [2]string{gowarc.WarcRefersToDate, date})
	}
	return w.appendLocked(answer, request)
}

// Note adds a metadata record.
func (w *Writer) Note(url, contentType string, content []byte) error {
	return w.append(entry{kind: gowarc.Metadata, url: url, time: time.Now(), contentType: contentType, body: bytes.NewReader(content)})
}

func headOf(firstLine string, header http.Header) string {
	var head strings.Builder
	head.WriteString(firstLine + "\r\n")
	_ = header.Write(&head) // a Builder never fails
	return head.String() + "\r\n"
}

func newID() string {
	library.Lock()
	defer library.Unlock()
	return "<" + uuid.New().URN() + ">"
}

// An entry is a record to write. Its block is head, and then body.
type entry struct {
	kind                       gowarc.RecordType
	id, url, contentType, head string
	time                       time.Time
	fields                     [][2]string
	body                       io.Reader
}

func (w *Writer) append(entries ...entry) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.appendLocked(entries...)
}

func (w *Writer) appendLocked(entries ...entry) error {
	if w.err != nil {
		return w.err
	}
	end := io.NewOffsetWriter(w.file, w.size)
	buffered := bufio.NewWriterSize(end, 32<<10)
	for _, e := range entries {
		w.err = cmp.Or(w.err, w.marshal(buffered, e))
	}
	w.err = cmp.Or(w.err, buffered.Flush())
	if w.err != nil {
		_ = w.file.Truncate(w.size) // a resume does so too
		return w.err
	}
	written, _ := end.Seek(0, io.SeekCurrent) // it moves nothing
	w.size += written
	return nil
}

// library guards the making of gowarc's builders, each of which sets a global of package uuid.
var library sync.Mutex

func (w *Writer) marshal(into io.Writer, e entry) error {
	library.Lock()
	builder := gowarc.NewRecordBuilder(e.kind, gowarc.WithNoValidation(), gowarc.WithAddMissingContentLength(true), gowarc.WithBufferTmpDir(w.dir))
	library.Unlock()
	defer builder.Close()
	hash := sha256.New()
	block := io.MultiWriter(builder, hash)
	_, err := io.WriteString(block, e.head)
	if err == nil && e.body != nil {
		_, err = io.Copy(block, e.body)
	}
	if err != nil {
		return err
	}
	fields := append(e.fields, [][2]string{
		{gowarc.WarcRecordID, cmp.Or(e.id, newID())}, {gowarc.WarcDate, e.time.UTC().Format(dateFormat)}, {gowarc.WarcTargetURI, e.url},
		{gowarc.ContentType, e.contentType}, {gowarc.WarcBlockDigest, "sha256:" + hex.EncodeToString(hash.Sum(nil))},
	}...)
	for _, field := range fields {
		if field[1] != "" {
			builder.AddWarcHeader(field[0], field[1])
		}
	}
	record, _, err := builder.Build()
	if err != nil {
		return err
	}
	w.zipper.Reset(into)
	_, _, err = gowarc.NewMarshaler().Marshal(w.zipper, record, 0)
	return cmp.Or(err, w.zipper.Close())
}

// Close takes no more records. It leaves the file open.
func (w *Writer) Close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.err = cmp.Or(w.err, os.ErrClosed)
	w.firsts.Close()
}
